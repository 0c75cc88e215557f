import logging

from celery import shared_task

from core.events import drain
from core.tasks import for_a_turn, on_threads
from search import rebuilding
from search.backends.interface import SearchFailed
from search.indexing import BACKLOG_QUEUE

logger = logging.getLogger(__name__)


@shared_task
@on_threads(1)
def index_changes() -> None:
    for_a_turn(lambda: drain("search"))


@shared_task
@on_threads(1)
def index_backlog() -> None:
    """Scores, imports and rebuilds, apart from what people have just written and are looking for."""
    try:
        rebuilding.begin_if_outdated()
        rebuilding.empty_unused_tables()
        for_a_turn(lambda: drain(BACKLOG_QUEUE))
        for_a_turn(rebuilding.advance)
    except SearchFailed as error:
        logger.warning("The search index is waiting: %s", error)
