"""What has lately happened in each thread, as a capped Redis stream.

Entries hold ids and never text, so a replay can show only what is there now. A position is the id of an
entry, and is good for exactly as long as that entry lasts: a trim, an eviction or a restart all end it.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django_redis import get_redis_connection

from comments.events import Change
from core.ids import ThingId

LENGTH = 2000  # entries
READ_AT_ONCE = 200  # for one place
ROUND = 4000  # for all places; past it, only those that are nearly up to date are read
NEARLY = 10
AFTER_A_VIEW = 120  # seconds for which a stream is kept; longer than any copy of the page
AFTER_A_WATCH = 3600
LOST = "0-0"  # no entry has this id
POSITION = re.compile("[0-9]{1,19}-[0-9]{1,19}")

FUNCTIONS = """
    local function keep(stream, seconds)
        if redis.call('TTL', stream) < seconds - 30 then redis.call('EXPIRE', stream, seconds) end
    end
    local function latest(stream)
        local entry = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
        return entry and entry[1] or redis.call('XADD', stream, '*', 'start', '')
    end
"""
OPEN = f"""{FUNCTIONS}
    local position = latest(KEYS[1])
    keep(KEYS[1], {AFTER_A_VIEW})
    return position
"""
READ = f"""{FUNCTIONS}
    local news, allowance = {{}}, tonumber(ARGV[#ARGV])
    for index, stream in ipairs(KEYS) do
        local most = allowance > 0 and {READ_AT_ONCE} or {NEARLY}
        local entries = redis.call('XRANGE', stream, ARGV[index], '+', 'COUNT', most + 1)
        local mark = table.remove(entries, 1)
        if not mark or mark[1] ~= ARGV[index] then
            table.insert(news, {{index, latest(stream)}})
        elseif #entries > 0 and (allowance > 0 or #entries < most) then
            allowance = allowance - #entries
            table.insert(news, {{index, entries}})
        end
        keep(stream, {AFTER_A_WATCH})
    end
    return news
"""
# A thread that nobody has open has no stream, and needs none.
APPEND = f"""
    if redis.call('EXISTS', KEYS[1]) == 0 then return end
    if KEYS[2] and not redis.call('SET', KEYS[2], '', 'NX', 'EX', {AFTER_A_WATCH}) then return end
    redis.call('XADD', KEYS[1], 'MAXLEN', '~', ARGV[1], '*', ARGV[2], ARGV[3])
"""


class Place(NamedTuple):
    post_id: int
    position: str


class Note(NamedTuple):
    """Of several with the same token, only the first is taken."""

    post_id: int
    change: Change
    things: Sequence[ThingId]
    token: str = ""


class Entry(NamedTuple):
    position: str
    change: Change
    things: list[ThingId]


class Lost(NamedTuple):
    """What followed a position is not known. The stream goes on from this one."""

    position: str


def present_position(post_id: int) -> str:
    """Whatever is committed from now on will come after it."""
    return str(get_redis_connection().eval(OPEN, 1, _key(post_id)).decode())


def position_named(given: str) -> str:
    return given if POSITION.fullmatch(given) else LOST


def append(notes: Iterable[Note]) -> None:
    pipeline = get_redis_connection().pipeline(transaction=False)
    script = pipeline.register_script(APPEND)
    for note in notes:
        keys = [_key(note.post_id), *([f"live note:{note.token}"] if note.token else [])]
        script(keys, [LENGTH, str(note.change), " ".join(map(str, note.things))])
    pipeline.execute()


def read(wanted: Iterable[Place]) -> dict[Place, list[Entry] | Lost]:
    """In one round trip, what follows each place. Of a crowd that is far behind, the latest go first."""
    places = sorted(set(wanted), key=lambda place: [*map(int, place.position.split("-"))], reverse=True)
    keys, positions = [_key(place.post_id) for place in places], [place.position for place in places]
    return {
        places[index - 1]: Lost(found.decode()) if isinstance(found, bytes) else [*map(_entry, found)]
        for index, found in get_redis_connection().eval(READ, len(keys), *keys, *positions, ROUND)
    }


def _entry(raw: Any) -> Entry:
    position, (change, things) = raw
    return Entry(position.decode(), Change(change.decode()), [*map(ThingId.parse, things.decode().split())])


def _key(post_id: int) -> str:
    return f"live:{post_id}"
