"""When the workers last began a pass over each queue. That needs a beat, the broker and a worker."""

import time

from django_redis import get_redis_connection

from core.breakers import breaker

KEY = "heartbeats"
QUEUES = ("fast", "slow")


def beat(queue: str) -> None:
    breaker.attempt(get_redis_connection().hset, KEY, queue, time.time())


def silences() -> dict[str, float | None]:
    """In seconds. None if Redis knows of no pass."""
    times = breaker.attempt(get_redis_connection().hmget, KEY, QUEUES) or [None] * len(QUEUES)
    return {queue: at and max(0, time.time() - float(at)) for queue, at in zip(QUEUES, times, strict=True)}
