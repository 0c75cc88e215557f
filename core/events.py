"""The outbox: events are stored with the write that causes them, and handled later by workers.

Consumers are named in `settings.EVENT_CONSUMERS`. They tolerate repeats and assume no order.
"""

import logging
import time
import traceback
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from core.models import OutboxEvent
from core.outages import is_outage
from core.postgres import sql

logger = logging.getLogger(__name__)

BATCH_SIZE = 200
LONG_BACKLOG = 1000  # beyond it, the consumers that give way do, to the rest of their queue
MAX_FAILURES = 3
RETRY_PAUSE = timedelta(seconds=2)
POSTPONEMENT, LONGEST_POSTPONEMENT = timedelta(minutes=5), timedelta(days=1)
KEPT_FOR = timedelta(days=30)
# A consumer whose server keeps it waiting this long, and then fails, would hold up the rest of its queue.
LONG_WAIT, REST_AFTER_LONG_WAIT = 3, 15

_resting_until: dict[str, float] = {}


@dataclass(frozen=True)
class Event:
    """Subclasses hold ids and plain JSON values, and are imported by an app's `events.py` or their handler.

    A stored row finds its class by name alone, so one may move but not be renamed.
    """

    def __init_subclass__(cls) -> None:
        if _kinds.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"There is another event named {cls.__name__}.")


_kinds = {"Event": Event}


class TryLater(Exception):
    """Another server has asked for this one event to be brought again. The rest go ahead."""


def publish(event: Event, *, due_at: datetime | None = None) -> None:
    kind, payload, due_at = type(event), asdict(event), due_at or timezone.now()
    OutboxEvent.objects.bulk_create(
        OutboxEvent(consumer=name, name=f"{kind.__module__}.{kind.__name__}", payload=payload, due_at=due_at)
        for name, consumer in settings.EVENT_CONSUMERS.items()
        if kind.__name__ in consumer["events"]
    )


def drain(queue: str) -> bool:
    """Give each of the queue's consumers one batch. True if any may have more."""
    more = False
    for name in _consumers_on(queue):
        if (started := time.monotonic()) < _resting_until.get(name, 0):
            continue
        if name in _resting_until:  # until its server is known to be back, one thread tries it
            _resting_until[name] = started + REST_AFTER_LONG_WAIT
        try:
            gives_way = settings.EVENT_CONSUMERS[name].get("gives_way")
            if _has_work(name) and not (gives_way and _backlog_is_long(queue)):
                more |= _drain_batch(name)
        except Exception as error:
            if not is_outage(error):
                raise
            logger.warning("Events for %s are waiting: %s", name, error)
            if time.monotonic() > started + LONG_WAIT:
                _resting_until[name] = time.monotonic() + REST_AFTER_LONG_WAIT
                continue
        _resting_until.pop(name, None)
    return more


def replay(events: QuerySet[OutboxEvent]) -> int:
    return events.filter(parked=True).update(parked=False, failures=0, due_at=timezone.now())


def wanted() -> QuerySet[OutboxEvent]:
    """Without the events of consumers that have since been turned off."""
    return OutboxEvent.objects.filter(
        consumer__in=[name for name, consumer in settings.EVENT_CONSUMERS.items() if consumer["events"]]
    )


def forget_old_events() -> None:
    """Those that nobody has replayed, or that nothing will handle. One that only waits is never lost."""
    old = OutboxEvent.objects.filter(due_at__lt=timezone.now() - KEPT_FOR)
    old.exclude(pk__in=wanted().filter(parked=False)).delete()


def _consumers_on(queue: str) -> list[str]:
    return [name for name, consumer in settings.EVENT_CONSUMERS.items() if consumer["queue"] == queue]


def _has_work(consumer: str) -> bool:
    """Most passes find none, and this spares them a transaction and a query set."""
    due = "SELECT 1 FROM core_outboxevent WHERE consumer = %s AND NOT parked AND due_at <= %s"
    return bool(sql.rows(f"{due} ORDER BY id LIMIT 1", [consumer, timezone.now()]))


def _backlog_is_long(queue: str) -> bool:
    urgent = [name for name in _consumers_on(queue) if not settings.EVENT_CONSUMERS[name].get("gives_way")]
    return OutboxEvent.objects.filter(consumer__in=urgent, parked=False)[LONG_BACKLOG:].exists()


@transaction.atomic
def _drain_batch(consumer: str) -> bool:
    size = settings.EVENT_CONSUMERS[consumer].get("batch", BATCH_SIZE)
    due = OutboxEvent.objects.filter(consumer=consumer, parked=False, due_at__lte=timezone.now())
    batch = list(due.select_for_update(skip_locked=True).order_by("pk")[:size])
    if batch and settings.EVENT_CONSUMERS[consumer]["queue"] == "fast":  # the rest wait on other servers
        sql.end_if_stalled()
    if len(batch) == 1 or (batch and _handle(consumer, batch)):
        # One by one, so that only the event at fault is held back.
        for row in batch:
            if error := _handle(consumer, [row]):
                _record_failure(row, error)
    return bool(len(batch) == size)


def _handle(consumer: str, batch: list[OutboxEvent]) -> Exception | None:
    try:
        with transaction.atomic():
            handler = import_string(settings.EVENT_CONSUMERS[consumer]["handler"])
            handler([_kinds[row.name.rpartition(".")[2]](**row.payload) for row in batch])
            OutboxEvent.objects.filter(pk__in=[row.pk for row in batch]).delete()
    except Exception as error:
        if is_outage(error):
            raise
        return error
    return None


def _record_failure(row: OutboxEvent, error: Exception) -> None:
    if isinstance(error, TryLater) and row.created_at > timezone.now() - LONGEST_POSTPONEMENT:
        row.due_at = timezone.now() + POSTPONEMENT
    else:
        logger.error("Event %s failed", row.pk, exc_info=error)
        row.failures += 1
        row.parked = row.failures >= MAX_FAILURES
        row.due_at = timezone.now() + RETRY_PAUSE * row.failures
    row.last_error = "".join(traceback.format_exception(error))
    row.save()
