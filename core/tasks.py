import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from celery import shared_task
from django.core.management import call_command

from core import events, heartbeats
from core.api.idempotency import forget_old_requests
from core.postgres import replicas

P = ParamSpec("P")


def for_a_turn(batch: Callable[[], object]) -> None:
    """Repeat a batch while it reports more, then yield the worker: no backlog may starve the other tasks."""
    deadline = time.monotonic() + 0.8
    while batch() and time.monotonic() < deadline:
        pass


def on_threads(most: int) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Skip a task's turn while that many run it, so that one which waits leaves threads for the others."""

    def limited(task: Callable[P, None]) -> Callable[P, None]:
        free = threading.Semaphore(most)

        @wraps(task)
        def run(*args: P.args, **kwargs: P.kwargs) -> None:
            if free.acquire(blocking=False):
                try:
                    task(*args, **kwargs)
                finally:
                    free.release()

        return run

    return limited


@shared_task
@on_threads(3)
def drain_outbox(queue: str) -> None:
    heartbeats.beat(queue)
    for_a_turn(lambda: events.drain(queue))


@shared_task
@on_threads(1)
def send_purges() -> None:
    """Apart from the slow queue, so that a removal never waits for a mail server or a link."""
    for_a_turn(lambda: events.drain("purges"))


@shared_task
@on_threads(1)
def watch_replicas() -> None:
    replicas.watch()


@shared_task
def forget_expired() -> None:
    forget_old_requests()
    events.forget_old_events()
    call_command("clearsessions")
