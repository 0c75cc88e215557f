"""How a write ends what was cached before it.

A tag names something that cached values are made from, and has a generation: a random token in Redis.
Ending a generation deletes the token, so no flush or eviction can bring an old one back. It also goes
into a short log, for the processes that hold values in their own memory.
"""

import logging
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import redis
from django.db import transaction
from django.dispatch import Signal
from django_redis import get_redis_connection
from redis.client import Pipeline

from core.events import Event, publish

logger = logging.getLogger(__name__)

LIFETIME = 3600  # seconds; well beyond that of any value
LOG = "ended generations"
LOG_LENGTH = 200

generations_ended = Signal()  # by this process


@dataclass(frozen=True)
class Invalidated(Event):
    tags: list[str]


def invalidate(*tags: str) -> None:
    """Nothing built before this transaction is served after it. The event repeats that if Redis is away."""
    if tags:
        publish(Invalidated(list(tags)))
    expire(*tags)


def expire(*tags: str) -> None:
    """`invalidate` without the event, for changes that hide nothing."""

    def attempt() -> None:
        try:
            _end_generations(tags)
        except redis.RedisError as error:
            logger.warning("Cached values were not expired: %s", error)

    if tags:
        transaction.on_commit(attempt)


def repeat_invalidations(events: list[Invalidated]) -> None:
    _end_generations({tag for event in events for tag in event.tags})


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


def _end_generations(tags: Collection[str]) -> None:
    generations_ended.send(None)
    atomically = get_redis_connection().pipeline().delete(*map(generation_key, tags))
    # Every request reads the entry at its mark again, so the last one is empty.
    for words in (" ".join(tags), ""):
        atomically.xadd(LOG, {"tags": words}, maxlen=LOG_LENGTH)
    atomically.execute()
