"""What a screen has against an item, and how a community has asked for that to be treated."""

from typing import NamedTuple

from moderation.cases import Finding
from moderation.models import Source
from moderation.screening.models import Action, Screen, Sensitivity

BLATANT = 4  # times the limit
LENIENCE = {Sensitivity.LOW: 2, Sensitivity.NORMAL: 1, Sensitivity.HIGH: 0.5}


class Suspicion(NamedTuple):
    explanation: str
    weight: float  # from 0 to 1, for the order of the queue
    is_blatant: bool = False


class Setting(NamedTuple):
    action: Action = Action.FLAG
    sensitivity: Sensitivity = Sensitivity.NORMAL

    def holds(self, suspicion: Suspicion) -> bool:
        return self.action == Action.HOLD or (self.action == Action.HOLD_WORST and suspicion.is_blatant)

    def finding(self, suspicion: Suspicion, source: Source = Source.SPAM) -> Finding:
        return Finding(source, suspicion.explanation, suspicion.weight, self.holds(suspicion))

    def excess(self, count: int, *, normal_limit: int) -> float:
        """The count as a multiple of its limit at this sensitivity."""
        return count / (normal_limit * LENIENCE[self.sensitivity])


Settings = dict[Screen, Setting]

# Nothing is held unasked, but for a flood of one advertisement from new accounts.
DEFAULTS: Settings = {**dict.fromkeys(Screen, Setting()), Screen.REPEATS: Setting(Action.HOLD_WORST)}


def percent(score: float) -> int:
    """No model is ever certain."""
    return min(99, round(100 * score))


def weight_of(excess: float) -> float:
    return min(0.9, 0.2 + 0.15 * excess)
