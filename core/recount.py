"""What the recounters named in `settings.RECOUNTERS` have in common."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction

from core.hooks import hooks
from core.postgres import sql


@dataclass(frozen=True)
class Difference:
    subject: str
    counter: str
    stored: int
    counted: int

    def __str__(self) -> str:
        return f"{self.subject}: {self.counter} is {self.stored}, counted {self.counted}"


def recount(*, repair: bool) -> Iterator[Difference]:
    """Each recounter compares in one statement, and so in one snapshot, and repairs by adding the gap.

    That is what makes it safe beside a running site. Two at once would add the gap twice, hence the lock.
    """
    for recounter in hooks("RECOUNTERS"):
        with transaction.atomic():
            sql.lock("recount")
            found = list(recounter(repair=repair))
        yield from found
