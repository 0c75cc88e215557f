"""The toxicity screen and its worker, a process of its own: the model is large, and slow beside mail."""

import logging
import time
from collections.abc import Mapping
from functools import cache, partial

from django.conf import settings
from django.db import close_old_connections
from django.utils.translation import gettext_lazy as _
from django_redis import get_redis_connection

from core.breakers import breaker
from core.events import drain
from moderation.screening.afterwards import Written, review
from moderation.screening.models import Action, Screen, Sensitivity
from moderation.screening.suspicions import Suspicion, percent
from moderation.screening.toxicity_model import TOXIC, ToxicityModel, Unusable

logger = logging.getLogger(__name__)

QUEUE = "toxicity"
THRESHOLDS = {Sensitivity.LOW: 0.8, Sensitivity.NORMAL: 0.5, Sensitivity.HIGH: 0.2}
BLATANT = 0.95
# Swearing alone scores as toxic. Where a model tells these apart from it, only they count.
ATTACKS = {"insult": _("an insult"), "threat": _("a threat"), "identity_hate": _("an attack on a group")}

REPORT = "toxicity worker"  # a key in Redis: one of these two, or else what is wrong
LOADING, WORKING = "loading", "working"
RETRY_PAUSE = 60


def rate_written(events: list[Written]) -> None:
    review(events, Screen.TOXICITY, partial(_rate, load_model()), actions=set(Action) - {Action.OFF})


def suspicion_of(scores: Mapping[str, float], sensitivity: Sensitivity) -> Suspicion | None:
    label = max((label for label in ATTACKS if label in scores), key=scores.__getitem__, default=TOXIC)
    if (score := scores[label]) < THRESHOLDS[sensitivity]:
        return None
    words = _(
        "The toxicity model reads it as {what} (score {score} of 100). It knows nothing of the context."
    )
    explanation = words.format(what=ATTACKS.get(label, _("abusive")), score=percent(score))
    return Suspicion(explanation, 0.8 * score, score >= BLATANT)


@cache
def load_model() -> ToxicityModel:
    return ToxicityModel(settings.TOXICITY_MODEL, threads=settings.TOXICITY_THREADS)


def serve() -> None:
    while True:
        time.sleep(take_turn() if settings.SCREENING_ON else RETRY_PAUSE)
        close_old_connections()


def take_turn() -> float:
    """Returns the seconds to rest. Without a model it takes no event, so none is lost or parked."""
    if last_report() is None and not load_model.cache_info().currsize:
        _report(LOADING, seconds=1800)
    try:
        load_model()
    except Unusable as error:
        logger.error("Toxicity is not being checked. %s", error)
        _report(str(error))
        return RETRY_PAUSE
    _report(WORKING)
    return 0 if drain(QUEUE) else 1


def last_report() -> str | None:
    """None if no worker has spoken lately."""
    report = breaker.attempt(get_redis_connection().get, REPORT)
    return report.decode() if report else None


def _report(state: str, seconds: int = 2 * RETRY_PAUSE) -> None:
    breaker.attempt(get_redis_connection().set, REPORT, state, ex=seconds)


def _rate(model: ToxicityModel, text: str, sensitivity: Sensitivity) -> Suspicion | None:
    return suspicion_of(model.scores(text), sensitivity)
