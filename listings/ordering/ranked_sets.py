"""The top of each ranking, as a Redis sorted set per community and one for the site.

A set holds every listed post whose value is above its *floor*, and nothing else. The floor is stored as
a member, so even an empty set exists; it is minus infinity until the set outgrows its cap. Below the
floor, and whenever Redis has no answer, readers go to PostgreSQL.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf

import redis
from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django_redis import get_redis_connection

from communities.standing import IN_OPEN_COMMUNITY
from core.breakers import listings_breaker
from core.cursors import Position
from core.postgres import sql
from listings.ordering.rankings import KEPT_IN_REDIS, Ranking
from posts.models import Post

CAP = 1000
LIFETIME = 24 * 3600  # so that a listing which nobody reads costs nothing
# Building a set costs several reads of the index, so a listing first has to be asked for that often.
READS_A_MINUTE_TO_BUILD = 3
FLOOR = b"floor"
# Updates hold it alone and rebuilds share it, so that neither overwrites the other with older rows.
WRITERS_LOCK = "ranked sets"

# The floor and the members asked for or, if there is no set, how often it has been missed.
READ = """
    local floor = redis.call('ZSCORE', KEYS[1], 'floor')
    if not floor then
        redis.call('SET', KEYS[2], 0, 'NX', 'EX', 60)
        return redis.call('INCR', KEYS[2])
    end
    local ties = redis.call('ZCOUNT', KEYS[1], ARGV[1], ARGV[1])
    return {floor, redis.call(
        'ZRANGE', KEYS[1], ARGV[1], '(' .. floor, 'BYSCORE', 'REV', 'LIMIT', 0, ties + ARGV[2], 'WITHSCORES')}
"""

UPDATE = """
    local floor, cap = redis.call('ZSCORE', KEYS[1], 'floor'), tonumber(ARGV[1])
    if not floor then return end
    for i = 2, #ARGV, 2 do
        if ARGV[i + 1] ~= '' and tonumber(ARGV[i + 1]) > tonumber(floor) then
            redis.call('ZADD', KEYS[1], ARGV[i + 1], ARGV[i])
        else
            redis.call('ZREM', KEYS[1], ARGV[i])
        end
    end
    if redis.call('ZCARD', KEYS[1]) > cap + 1 then
        local excess = redis.call('ZRANGE', KEYS[1], cap, cap, 'REV', 'WITHSCORES')[2]
        redis.call('ZADD', KEYS[1], '+inf', 'floor')
        redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', excess)
        redis.call('ZADD', KEYS[1], excess, 'floor')
    end
"""

DROP_THIN = """
    for _, key in ipairs(KEYS) do
        if redis.call('ZSCORE', key, 'floor') ~= '-inf' and redis.call('ZCARD', key) < tonumber(ARGV[1]) then
            redis.call('DEL', key)
        end
    end
"""


@dataclass(frozen=True)
class Head:
    positions: list[Position]
    is_the_end: bool


@dataclass(frozen=True)
class RankedSet:
    community_id: int | None  # None for every community that is open to read
    ranking: Ranking

    @property
    def key(self) -> str:
        return f"listing:{self.community_id or 'all'}:{self.ranking.sort}:{self.ranking.window}"

    def read(self, after: Position | None, count: int) -> Head | None:
        keys, start = [self.key, f"missed:{self.key}"], repr(after.value) if after else "+inf"
        answer = listings_breaker.attempt(_redis().register_script(READ), keys, [start, count])
        if isinstance(answer, int) and answer >= READS_A_MINUTE_TO_BUILD:
            with suppress(OperationalError):  # a replica may be all that is left
                listings_breaker.attempt(self.rebuild)
        if not isinstance(answer, list):
            return None
        floor, flat = answer
        as_value = int if self.ranking.order.type is int else float
        found = [
            Position(as_value(float(value)), int(pk)) for pk, value in zip(flat[::2], flat[1::2], strict=True)
        ]
        positions = [position for position in found if after is None or position < after][:count]
        return Head(positions, is_the_end=len(positions) < count and float(floor) == -inf)

    @transaction.atomic
    def rebuild(self) -> None:
        """Unless another process is already at it: nobody waits, since PostgreSQL can answer."""
        if not (sql.try_lock(self.key) and sql.try_lock(WRITERS_LOCK, shared=True)):
            return
        order = self.ranking.order
        top = list(order.after(self._posts(), None).values_list("pk", order.column)[: CAP + 1])
        floor = top[CAP][1] if len(top) > CAP else -inf
        members = {FLOOR: floor, **{_member(pk): value for pk, value in top if value > floor}}
        with _redis().pipeline() as atomically:
            atomically.delete(self.key)
            atomically.zadd(self.key, members)
            atomically.expire(self.key, LIFETIME)
            atomically.execute()

    def _posts(self) -> QuerySet[Post]:
        if self.community_id:
            return self.ranking.eligible(Post.objects.filter(community=self.community_id))
        return self.ranking.eligible(Post.objects.filter(IN_OPEN_COMMUNITY))


def update(changes: Mapping[RankedSet, Mapping[int, float | None]]) -> None:
    """Move posts within the sets that exist; None takes one out. The caller holds `WRITERS_LOCK`."""
    script, pipeline = _redis().register_script(UPDATE), _redis().pipeline(transaction=False)
    for ranked, values in changes.items():
        pairs = [
            part for pk, value in values.items() for part in (_member(pk), "" if value is None else value)
        ]
        script([ranked.key], [CAP, *pairs], client=pipeline)
    pipeline.execute()


def drop(community_ids: Iterable[int]) -> None:
    """Have these communities' sets and the site's rebuilt. The caller holds `WRITERS_LOCK`."""
    _redis().delete(
        *(RankedSet(pk, ranking).key for pk in {None, *community_ids} for ranking in KEPT_IN_REDIS)
    )


def drop_thin() -> None:
    """Have the capped sets refilled that posts have mostly aged or dropped out of."""
    script, cursor = _redis().register_script(DROP_THIN), None
    while cursor != 0:
        cursor, keys = _redis().scan(cursor or 0, "listing:*", count=1000)
        script(keys, [CAP // 2])


def _member(pk: int) -> bytes:
    # Redis breaks ties by comparing members as text; padded, that is the order of the ids.
    return b"%019d" % pk


def _redis() -> redis.Redis:
    connection: redis.Redis = get_redis_connection("listings")
    return connection
