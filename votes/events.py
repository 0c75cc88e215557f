from dataclasses import dataclass, field

from core.events import Event


@dataclass(frozen=True)
class TotalsChanged(Event):
    kind: int
    ids: list[int]
    voted: list[int] = field(default_factory=list)  # those of them whose score has moved
