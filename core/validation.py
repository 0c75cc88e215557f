from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError


class Problems:
    """Gathers the errors of several fields, so that a person learns of them all at once."""

    def __init__(self) -> None:
        self.by_field: dict[str, list[ValidationError]] = {}

    @contextmanager
    def of(self, field: str) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            self.by_field[field] = [one for errors in error.update_error_dict({}).values() for one in errors]

    @classmethod
    @contextmanager
    def alone(cls, field: str) -> Iterator[None]:
        with (problems := cls()).of(field):
            yield
        problems.raise_if_any()

    def raise_if_any(self) -> None:
        if self.by_field:
            raise ValidationError(self.by_field)
