"""Changes to a text. Places and lengths count code points, and each change follows the one before."""

from collections.abc import Iterable
from typing import NamedTuple

import orjson

from core.differences import common_prefix_length


class Change(NamedTuple):
    at: int
    delete: int = 0
    insert: str = ""


def applied(text: str, changes: Iterable[Change]) -> str:
    for at, delete, insert in changes:
        text = "".join([text[:at], insert, text[at + delete :]])
    return text


def extent(changes: Iterable[Change]) -> tuple[int, int]:
    """The length of the shortest text that they fit, and what they add to it. So a save needs no text."""
    needed = growth = 0
    for at, delete, insert in changes:
        needed = max(needed, at + delete - growth)
        growth += len(insert) - delete
    return needed, growth


def between(old: str, new: str) -> Change:
    head = common_prefix_length(old, new)
    tail = common_prefix_length(old[head:][::-1], new[head:][::-1])
    return Change(head, len(old) - head - tail, new[head : len(new) - tail])


def packed(changes: Iterable[Change]) -> bytes:
    return orjson.dumps([tuple(change) for change in changes])


def unpacked(stored: bytes | memoryview) -> list[Change]:
    return [Change(*change) for change in orjson.loads(stored)]
