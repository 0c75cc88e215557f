from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class IndexingPostponed(Event):
    """These did not fit in the turn that was given them."""

    subject: str
    ids: list[int]
