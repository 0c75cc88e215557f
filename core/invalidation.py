"""How a write ends what was cached before it.

A tag names something that cached values are made from, and has a generation: a random token in Redis.
Ending a generation deletes the token, so no flush or eviction can bring an old one back.
"""

import logging
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import redis
from django.db import transaction
from django_redis import get_redis_connection

from core.events import Event, publish

logger = logging.getLogger(__name__)

LIFETIME = 600  # seconds; well beyond that of any value


@dataclass(frozen=True)
class Invalidated(Event):
    tags: list[str]


def invalidate(*tags: str) -> None:
    """Nothing built before this transaction is served after it. The event repeats that if Redis is away."""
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


def open_generations(tags: Collection[str]) -> dict[str, bytes]:
    """The current generation of each tag, begun now for those that have none."""
    keys = [generation_key(tag) for tag in tags]
    atomically = get_redis_connection().pipeline()
    for key in keys:
        atomically.set(key, secrets.token_bytes(8), nx=True, ex=LIFETIME)
    return dict(zip(tags, atomically.mget(keys).execute()[-1], strict=True))


def _end_generations(tags: Iterable[str]) -> None:
    get_redis_connection().delete(*map(generation_key, tags))
