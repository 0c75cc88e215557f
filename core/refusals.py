"""Why a service says no. Each door turns these into its own kind of answer.

Bad input is Django's `ValidationError`, keyed by the name of the service's argument.
"""

from typing import Any


class Refusal(Exception):
    """The `code` names the cause, for a door whose callers branch on it."""

    status: int

    def __init__(self, message: str, *, code: str = "", **facts: Any) -> None:
        super().__init__(message)
        self.message, self.code = message, code
        self.facts = facts
        self.headers: dict[str, str] = {}


class LoginRequired(Refusal):
    status = 401


class PaymentRequired(Refusal):
    status = 402


class NotAllowed(Refusal):
    status = 403


class NotFound(Refusal):
    """Absent, or not the caller's to see: the two must look the same."""

    status = 404


class Conflict(Refusal):
    status = 409


class Gone(Refusal):
    status = 410


class KeyReused(Refusal):
    status = 422


class Unavailable(Refusal):
    status = 503

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.headers["Retry-After"] = "5"


class RateLimited(Refusal):
    status = 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.headers["Retry-After"] = str(retry_after)
