"""How a write ends what was cached before it.

A tag names something that cached values are made from, and has a generation: a random token in Redis.
Ending a generation deletes the token, so no flush or eviction can bring an old one back. It also goes
into a short log, for the processes that hold values in their own memory.
"""

import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, transaction
from django.dispatch import Signal
from django_redis import get_redis_connection
from redis.client import Pipeline

from core.breakers import breaker
from core.caches import spare_pages
from core.caches.purging import PurgeWanted
from core.events import Event, publish
from core.models import OutboxEvent

LIFETIME = 3600  # seconds; well beyond that of any value
LOG = "ended generations"
LOG_LENGTH = 200

generations_ended = Signal()  # by this process


@dataclass(frozen=True)
class Invalidated(Event):
    tags: list[str]


@dataclass(frozen=True)
class Missed(Invalidated):
    """Redis was away when it was to be told."""


def invalidate(*tags: str) -> None:
    """Nothing built before this transaction is served after it. The event repeats that, in case we die."""

    def attempt() -> None:
        if not breaker.insist(repeat_invalidations, [Invalidated(list(tags))]):
            publish(Missed(list(tags)))

    if tags:
        publish(Invalidated(list(tags)))
        if on_pages := _on_pages(tags):
            publish(PurgeWanted(on_pages))
        transaction.on_commit(attempt, robust=True)


def expire(*tags: str) -> None:
    """For changes that hide nothing, so that a copy which outlives them does no harm."""
    if tags:
        transaction.on_commit(lambda: breaker.attempt(_end_generations(tags).execute))


def repeat_invalidations(events: Collection[Invalidated]) -> bool:
    atomically = _end_generations(tags := {tag for event in events for tag in event.tags})
    spare_pages.end(atomically, _on_pages(tags))
    return bool(atomically.execute())


def end_missed() -> None:
    """What the workers will do for `Missed` events, for a reader who may be ahead of them."""
    missed = OutboxEvent.objects.using(DEFAULT_DB_ALIAS).filter(consumer="missed caches")
    with suppress(OperationalError, InterfaceError):  # without PostgreSQL, the cache is all there is
        if events := [Missed(**payload) for payload in missed.values_list("payload", flat=True)]:
            repeat_invalidations(events)


def generation_key(tag: str) -> str:
    return f"generation:{tag}"


def open_generations(pipeline: Pipeline, tags: Iterable[str]) -> Pipeline:
    """Its last answer will be the current generation of each tag, begun now for those that have none."""
    keys = [generation_key(tag) for tag in tags]
    for key in keys:
        pipeline.set(key, secrets.token_bytes(8), nx=True, ex=LIFETIME)
    pipeline.mget(keys)
    return pipeline


def ended_since(mark: bytes | None) -> tuple[bytes, list[str] | None]:
    """A mark for now, and the tags that have ended since the given one. None if the log has lost that."""
    client = get_redis_connection()
    entries = client.xrevrange(LOG, min=mark or "-", count=LOG_LENGTH if mark else 1)
    if not entries:
        return client.xadd(LOG, {"tags": ""}), None
    if entries[-1][0] != mark:
        return entries[0][0], None
    return entries[0][0], [tag for _, entry in entries for tag in entry[b"tags"].decode().split()]


def _on_pages(tags: Iterable[str]) -> list[str]:
    return [tag for tag in tags if tag.startswith(settings.PAGE_TAGS)]


def _end_generations(tags: Collection[str]) -> Pipeline:
    generations_ended.send(None)
    atomically: Pipeline = get_redis_connection().pipeline()
    atomically.delete(*map(generation_key, tags))
    # Every request reads the entry at its mark again, so the last one is empty.
    for words in (" ".join(tags), ""):
        atomically.xadd(LOG, {"tags": words}, maxlen=LOG_LENGTH)
    return atomically
