from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class Awarded(Event):
    """`gift` is the number of its entry in the ledger."""

    gift: int
    thing_id: str
    slug: str
    name: str
    icon: str


@dataclass(frozen=True)
class MailWanted(Event):
    user_id: int
