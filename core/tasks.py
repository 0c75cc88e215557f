import time
from collections.abc import Callable

from celery import shared_task
from django.core.management import call_command

from core import events
from core.api.idempotency import forget_old_requests


def for_a_turn(batch: Callable[[], object]) -> None:
    """Repeat a batch while it reports more, then yield the worker: no backlog may starve the other tasks."""
    deadline = time.monotonic() + 0.8
    while batch() and time.monotonic() < deadline:
        pass


@shared_task
def drain_outbox(queue: str) -> None:
    for_a_turn(lambda: events.drain(queue))


@shared_task
def forget_expired() -> None:
    forget_old_requests()
    call_command("clearsessions")
