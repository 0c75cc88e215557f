"""Each reader's capped list of article ids in Redis.

Its first entry is `stamp:floor`. The stamp says whom the reader followed when it was built, and the rest of
the list is complete above the floor. It lasts a day from when it was built, so idle readers have none.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from django_redis import get_redis_connection
from redis import WatchError

from core.postgres import replicas

CAP = 500
LIFETIME = 24 * 3600

# Workers push in any order, so what falls off the end need not be the oldest. The floor rises to it.
PUSH = """
for _, key in ipairs(KEYS) do
  local head = redis.call('LINDEX', key, 0)
  if head then
    redis.call('LINSERT', key, 'AFTER', head, ARGV[1])
    if redis.call('LLEN', key) > ARGV[2] + 1 then
      local dropped, stamp, floor = redis.call('RPOP', key), string.match(head, '(.*):(%d+)')
      if tonumber(dropped) > tonumber(floor) then redis.call('LSET', key, 0, stamp .. ':' .. dropped) end
    end
  end
end
"""


class Listed(NamedTuple):
    ids: list[int]
    floor: int


def push(reader_ids: Iterable[int], post_id: int) -> None:
    get_redis_connection("listings").register_script(PUSH)([*map(_key, reader_ids)], [post_id, CAP])


def read(reader_id: int, stamp: str, newest: Callable[[int], list[int]]) -> Listed:
    """One that is missing, or has another stamp, is built from the `newest` so many ids."""
    client, key = get_redis_connection("listings"), _key(reader_id)
    head, *ids = client.lrange(key, 0, -1) or [b""]
    if (parts := head.decode().rpartition(":"))[0] == stamp:
        return Listed([*map(int, ids)], int(parts[2]))
    with client.pipeline() as atomically:
        # An article that the query misses is pushed onto this stand-in, and so spoils the write below.
        atomically.delete(key).rpush(key, "building:0").expire(key, LIFETIME).execute()
        atomically.watch(key)
        replicas.catch_up()
        found = newest(CAP + 1)
        listed = Listed(found[:CAP], found[CAP] if len(found) > CAP else 0)
        atomically.multi()
        atomically.delete(key).rpush(key, f"{stamp}:{listed.floor}", *listed.ids).expire(key, LIFETIME)
        with suppress(WatchError):
            atomically.execute()
    return listed


def _key(reader_id: int) -> str:
    return f"following:{reader_id}"
