from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class Decided(Event):
    """A case has a new decision, or its post or comment has been deleted."""

    case_id: int
