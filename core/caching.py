"""Values that many requests share, kept in Redis.

A value is stamped with the generation that its tag had before it was built, and is served only while that
generation lasts: see `core.invalidation`. Without Redis, every value is built for the request.
"""

import logging
import pickle
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

import redis
from cachetools import TLRUCache
from django.db import transaction
from django_redis import get_redis_connection

from core.invalidation import generation_key, open_generations
from core.release import release

logger = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)
P = ParamSpec("P")
T = TypeVar("T")

GRACE = 5  # seconds for which a stale value may stand in while another process rebuilds it
PATIENCE = 0.5  # how long to wait for that process when there is no stale value
REST_AFTER_FAILURE = 2  # so that a page does not wait out a frozen Redis once for each of its values
PROCESS_MEMORY = 4 * 2**20  # in pickled bytes

clock = time.time


class Entry(NamedTuple):
    generation: bytes
    size: int
    fresh_until: float
    value: Any


@dataclass(frozen=True)
class Cache(Generic[T]):
    """With `in_process`, Redis is asked only for the generation, and requests share the very same object."""

    name: str
    seconds: float
    in_process: bool = False

    def get(self, key: Hashable, build: Callable[[], T], *, tag: str) -> T:
        """One process at a time builds a value. The others take the stale one meanwhile, or wait."""
        slot, give_up = self._slot(key), time.monotonic() + PATIENCE
        value: T
        while (found := _redis.attempt(self._read, {slot: tag})) is not None:
            entry = found.get(slot)
            if not (entry and entry.fresh_until > clock()) and _redis.attempt(_claim, slot):
                try:
                    return self._build({key: tag}, lambda keys: {key: build()})[key]
                finally:
                    _redis.attempt(_release, slot)
            if entry:
                value = entry.value
                return value
            if time.monotonic() > give_up:
                break
            time.sleep(0.005)
        return build()

    def get_many(self, tags: Mapping[K, str], build: Callable[[list[K]], Mapping[K, T]]) -> dict[K, T]:
        """For small values, of which `build` makes the missing ones together. It may leave some out."""
        slots, now = {key: self._slot(key) for key in tags}, clock()
        found = _redis.attempt(self._read, {slots[key]: tag for key, tag in tags.items()}) or {}
        values = {key: e.value for key in tags if (e := found.get(slots[key])) and e.fresh_until > now}
        if missing := {key: tag for key, tag in tags.items() if key not in values}:
            values.update(self._build(missing, build))
        return values

    def _slot(self, key: Hashable) -> str:
        return f"{self.name}:{release()}:{key}"

    def _read(self, tags: dict[str, str]) -> dict[str, Entry]:
        """Those of the entries that are of their tag's current generation."""
        with _remembering:
            entries = {slot: entry for slot in tags if self.in_process and (entry := _remembered.get(slot))}
        asked = [slot for slot in tags if slot not in entries]
        answers = get_redis_connection().mget([*map(generation_key, tags.values()), *asked])
        generations = dict(zip(tags, answers, strict=False))
        pickles = dict(zip(asked, answers[len(tags) :], strict=True))
        if outdated := [slot for slot, entry in entries.items() if entry.generation != generations[slot]]:
            pickles.update(zip(outdated, get_redis_connection().mget(outdated), strict=True))
        for slot, raw in pickles.items():
            entries.pop(slot, None)
            if raw and (generation := generations[slot]) and raw.startswith(generation):
                entries[slot] = Entry(generation, len(raw), *pickle.loads(raw[len(generation) :]))
                if self.in_process and len(raw) <= PROCESS_MEMORY:
                    with _remembering:
                        _remembered[slot] = entries[slot]
        return entries

    def _build(self, tags: Mapping[K, str], build: Callable[[list[K]], Mapping[K, T]]) -> Mapping[K, T]:
        generations = _redis.attempt(open_generations, set(tags.values()))
        built = build(list(tags))
        if generations:
            pipeline = get_redis_connection().pipeline(transaction=False)
            for key, value in built.items():
                raw = generations[tags[key]] + pickle.dumps((clock() + self.seconds, value))
                pipeline.set(self._slot(key), raw, px=int((self.seconds + GRACE) * 1000))
            # What was read inside a transaction may yet be rolled back.
            transaction.on_commit(partial(_redis.attempt, pipeline.execute))
        return built


def _claim(slot: str) -> bool:
    return bool(get_redis_connection().set(f"building:{slot}", "", nx=True, ex=GRACE))


def _release(slot: str) -> None:
    get_redis_connection().delete(f"building:{slot}")


class Breaker:
    resting_until = 0.0

    def attempt(self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """None if Redis fails, or has just failed."""
        try:
            return call(*args, **kwargs) if clock() >= self.resting_until else None
        except redis.RedisError as error:
            logger.warning("Serving without the cache: %s", error)
            self.resting_until = clock() + REST_AFTER_FAILURE
            return None


_redis = Breaker()
_remembered: TLRUCache[str, Entry] = TLRUCache(
    PROCESS_MEMORY, lambda slot, entry, now: entry.fresh_until, lambda: clock(), lambda entry: entry.size
)
_remembering = threading.Lock()
