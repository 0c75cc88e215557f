import logging
from datetime import datetime

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from comments.things.selectors import Thing
from core.outages import OUTAGES
from core.tasks import for_a_turn
from moderation.brigades.detector import look_at
from moderation.brigades.watching import has_work, look_at_next

logger = logging.getLogger(__name__)


@shared_task
def look_for_brigades() -> None:
    if settings.SCREENING_ON and has_work(now := timezone.now()):
        for_a_turn(lambda: look_at_next(now, _look_or_give_up))


def _look_or_give_up(thing: Thing, now: datetime) -> None:
    try:
        with transaction.atomic():
            look_at(thing, now)
    except OUTAGES:
        raise
    except Exception:
        # Left in its place, it would keep everything behind it from being looked at.
        logger.exception("Could not screen the votes on %s", thing.thing_id)
