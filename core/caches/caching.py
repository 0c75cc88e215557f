"""Values that many requests share, kept in Redis and in the memory of each process that reads them.

A value is stamped with the generation that its tag had before it was built, and is served only while that
generation lasts: see `core.caches.invalidation`. Without Redis, every value is built for the request.
"""

import time
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from django.db import transaction
from django_redis import get_redis_connection

from core import metrics
from core.breakers import breaker
from core.caches.invalidation import end_missed, generation_key, open_generations
from core.caches.process_memory import HEADER, Entry, memory
from core.postgres import replicas
from core.release import release

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

GRACE = 5  # seconds for which a stale value may stand in while another process rebuilds it
PATIENCE = 0.5  # how long to wait for that process when there is no stale value
LONG_SILENCE = 1  # shorter than a breaker's rest

clock = time.time


@dataclass(frozen=True)
class Cache(Generic[T]):
    """Each caller gets a copy of the value or, with `shared`, the very object that other requests get."""

    name: str
    seconds: float
    shared: bool = False

    def get(self, key: Hashable, build: Callable[[], T], *, tag: str) -> T:
        """One process at a time builds a value. The others take the stale one meanwhile, or wait."""
        metrics.cache_reads(self.name).inc()
        slot, give_up = self._slot(key), time.monotonic() + PATIENCE
        while (found := breaker.attempt(_read, {slot: tag})) is not None:
            entry = found.get(slot)
            if entry and entry.fresh_until > clock():
                return self._value(entry)
            if generation := breaker.attempt(_claim, slot, tag):
                entries = {}
                try:
                    self._begin_building(1)
                    entries[slot] = self._entry(value := build(), generation)
                    return value
                finally:
                    self._store(entries, claimed=[slot])
            if entry:
                return self._value(entry)
            if time.monotonic() > give_up:
                break
            time.sleep(0.005)
        self._begin_building(1)
        return build()

    def get_many(self, tags: Mapping[K, str], build: Callable[[list[K]], Mapping[K, T]]) -> dict[K, T]:
        """For small values, of which `build` makes the missing ones together. It may leave some out."""
        metrics.cache_reads(self.name).inc(len(tags))
        slots, now = {key: self._slot(key) for key in tags}, clock()
        found = breaker.attempt(_read, {slots[key]: tag for key, tag in tags.items()}) or {}
        values = {key: self._value(e) for key in tags if (e := found.get(slots[key])) and e.fresh_until > now}
        if missing := [key for key in tags if key not in values]:
            generations = breaker.attempt(_generations, [tags[key] for key in missing])
            self._begin_building(len(missing))
            values.update(built := build(missing))
            if generations:
                stamps = dict(zip(missing, generations, strict=True))
                self._store({slots[key]: self._entry(value, stamps[key]) for key, value in built.items()})
        return values

    def _begin_building(self, count: int) -> None:
        metrics.cache_misses(self.name).inc(count)
        # The generation that has just been read may have begun after the request chose its replica.
        replicas.catch_up()

    def _slot(self, key: Hashable) -> str:
        return f"{self.name}:{release()}:{key}"

    def _entry(self, value: T, generation: bytes) -> Entry:
        return Entry.of(value, generation, clock() + self.seconds)

    def _value(self, entry: Entry) -> T:
        value: T = entry.shared if self.shared else entry.copy()
        return value

    def _store(self, entries: Mapping[str, Entry], claimed: Collection[str] = ()) -> None:
        pipeline = get_redis_connection().pipeline(transaction=False)
        for slot, entry in () if replicas.may_be_stale() else entries.items():
            pipeline.set(slot, entry.raw, px=int((self.seconds + GRACE) * 1000))
        # What was read inside a transaction may yet be rolled back, and nobody should wait to see.
        if transaction.get_connection().in_atomic_block:
            transaction.on_commit(partial(breaker.attempt, pipeline.execute))
            pipeline = get_redis_connection().pipeline(transaction=False)
        for slot in claimed:
            pipeline.delete(f"building:{slot}")
        breaker.attempt(pipeline.execute)


def _read(tags: Mapping[str, str]) -> dict[str, Entry]:
    """The entries in those slots that are of their tag's current generation."""
    # Redis may have been away, and have come back with generations that should have ended meanwhile.
    if (now := clock()) > memory.read_at + LONG_SILENCE:
        end_missed()
    mark, memory.read_at = memory.catch_up(), now
    found = {slot: e for slot, tag in tags.items() if (e := memory.find(tag, slot)) and e.fresh_until > now}
    if asked := [slot for slot in tags if slot not in found]:
        answers = get_redis_connection().mget([*asked, *(generation_key(tags[slot]) for slot in asked)])
        for slot, raw, generation in zip(asked, answers, answers[len(asked) :], strict=False):
            if raw and generation and raw.startswith(generation):
                found[slot] = memory.keep(tags[slot], slot, raw, mark)
    return found


def _claim(slot: str, tag: str) -> bytes | None:
    """The generation to build for, unless another process is building or has just finished."""
    client = get_redis_connection()
    atomically = (
        client.pipeline().set(f"building:{slot}", "", nx=True, ex=GRACE).getrange(slot, 0, HEADER.size - 1)
    )
    is_ours, header, *_, (generation,) = open_generations(atomically, [tag]).execute()
    if is_ours and header.startswith(generation) and Entry(header).fresh_until > clock():
        client.delete(f"building:{slot}")
        return None
    return bytes(generation) if is_ours else None


def _generations(tags: list[str]) -> list[bytes]:
    return list(open_generations(get_redis_connection().pipeline(), tags).execute()[-1])
