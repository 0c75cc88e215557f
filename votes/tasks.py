from celery import shared_task

from core.tasks import for_a_turn
from votes import tally as totals


@shared_task
def tally() -> None:
    for_a_turn(totals.tally)
