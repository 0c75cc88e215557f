from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class TotalsChanged(Event):
    kind: int
    ids: list[int]
