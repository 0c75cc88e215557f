from celery import shared_task

from core.tasks import drain_outbox, for_a_turn
from votes.tally import tally


@shared_task
def tally_and_drain() -> None:
    """One task, so that under a backlog neither half can expire in the queue behind the other."""
    for_a_turn(tally)
    drain_outbox("fast")
