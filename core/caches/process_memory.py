"""The cached values that this process has read, so that it need not ask Redis for each of them again.

Before a request uses any, it learns in one round trip which tags have ended, and drops what they cover.
"""

import pickle
import struct
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import Any, Self

from django.core.signals import request_finished, request_started
from django.dispatch import receiver

from core.caches.invalidation import ended_since, generations_ended

CAPACITY = 6 * 2**20  # bytes, with values at their pickled size
OVERHEAD = 600  # of each entry. It is most of what a wrong token or session leaves behind.
LONG_REQUEST = 0.25  # seconds, after which a request catches up again
HEADER = struct.Struct("8sd")


@dataclass(frozen=True)
class Entry:
    """A value as Redis holds it: the generation of its tag, the end of its freshness, and its pickle."""

    raw: bytes

    @classmethod
    def of(cls, value: object, generation: bytes, fresh_until: float) -> Self:
        return cls(HEADER.pack(generation, fresh_until) + pickle.dumps(value))

    @cached_property
    def fresh_until(self) -> float:
        return float(HEADER.unpack_from(self.raw)[1])

    def copy(self) -> Any:
        return pickle.loads(memoryview(self.raw)[HEADER.size :])

    shared = cached_property(copy)


class Request(threading.local):
    is_open = False
    caught_up_until = 0.0


class ProcessMemory:
    def __init__(self) -> None:
        self.by_tag: dict[str, dict[str, Entry]] = {}
        self.size = 0
        self.mark: bytes | None = None
        self.read_at = 0.0
        self.lock = threading.Lock()

    def catch_up(self) -> bytes | None:
        """Returns the mark to give `keep` for what is read from Redis next."""
        if not (_request.is_open and time.monotonic() < _request.caught_up_until):
            with self.lock:
                self.mark, tags = ended_since(self.mark)
                if tags is None:
                    self.by_tag, self.size = {}, 0
                for tag in tags or ():
                    self.size -= sum(starmap(_size, self.by_tag.pop(tag, {}).items()))
            _request.caught_up_until = time.monotonic() + LONG_REQUEST
        return self.mark

    def find(self, tag: str, slot: str) -> Entry | None:
        return self.by_tag.get(tag, {}).get(slot)

    def keep(self, tag: str, slot: str, raw: bytes, mark: bytes | None) -> Entry:
        with self.lock:
            if (old := self.find(tag, slot)) and old.raw == raw:
                return old
            entry = Entry(raw)
            # Another thread may have passed the end of this tag since the value was read.
            if mark == self.mark and (size := _size(slot, entry)) <= CAPACITY:
                self.size += size - (_size(slot, old) if old else 0)
                if self.size > CAPACITY:
                    self.by_tag, self.size = {}, size
                self.by_tag.setdefault(tag, {})[slot] = entry
            return entry


def _size(slot: str, entry: Entry) -> int:
    return OVERHEAD + len(slot) + len(entry.raw)


memory, _request = ProcessMemory(), Request()


@receiver([request_started, request_finished, generations_ended])
def _fall_behind(signal: object, **details: object) -> None:
    _request.caught_up_until = 0
    if signal is not generations_ended:
        _request.is_open = signal is request_started
