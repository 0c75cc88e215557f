"""What has been written lately, as Redis remembers it. It holds digests and ids, and may be lost."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from django_redis import get_redis_connection
from redis.commands.core import Script

from core.breakers import breaker

MOST_REMEMBERED = 200  # for each key; more than any limit needs

NOTE = f"""
local now, found = tonumber(ARGV[1]), {{}}
for i, key in ipairs(KEYS) do
    local member, seconds = ARGV[2 * i], ARGV[2 * i + 1]
    redis.call("ZADD", key, now, member)
    redis.call("ZREMRANGEBYSCORE", key, "-inf", now - seconds)
    redis.call("ZREMRANGEBYRANK", key, 0, -{MOST_REMEMBERED + 1})
    redis.call("EXPIRE", key, seconds)
    found[i] = redis.call("ZRANGE", key, 0, -1)
end
return found
"""


class Sighting(NamedTuple):
    key: str
    member: str
    window: timedelta


def note(sightings: Sequence[Sighting], at: datetime) -> dict[Sighting, list[bytes]]:
    """Add each, in one round trip, and return its key's members within the window. Without Redis, none."""
    if not sightings:
        return {}
    keys = [f"seen:{sighting.key}" for sighting in sightings]
    pairs = [part for one in sightings for part in (one.member, int(one.window.total_seconds()))]
    found = breaker.attempt(_script(), keys, [at.timestamp(), *pairs], get_redis_connection())
    return dict(zip(sightings, found or [[]] * len(keys), strict=True))


def is_first(key: str, window: timedelta) -> bool:
    return bool(breaker.attempt(get_redis_connection().set, f"seen:{key}", "", nx=True, ex=window))


@cache
def _script() -> Script:
    return get_redis_connection().register_script(NOTE)  # type: ignore[no-any-return]
