"""Finds the rows inside a saved thread or a page of an API.

It walks the text itself, since `json.loads` would tell no row's line and keep nothing of a file that is cut.
"""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

# Not orjson: real dumps hold halves of surrogate pairs, which it refuses. NaN is pandas' null.
DECODER = json.JSONDecoder(parse_constant=lambda nan: None)
HOLD_ROWS = {"data", "children", "replies"}
GAP = re.compile(r"[\s,\ufeff]*")
COLON = re.compile(r"\s*:\s*")


class Found(NamedTuple):
    offset: int
    value: Any
    is_stub: bool = False  # for comments that the thread leaves out


class Broken(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


def is_wrapper(value: Any) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get("data"), dict | list) or isinstance(value.get("replies"), dict)
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def rows_in(text: str) -> Iterator[Found]:
    """Replies come before the comment that holds them. Raises `Broken` after the last whole row."""
    at = 0
    try:
        while (at := _past_gap(text, at)) < len(text):
            at = yield from _walk(text, at)
    except json.JSONDecodeError as error:
        raise Broken(error.pos) from None
    except (ValueError, RecursionError):
        raise Broken(at) from None


def _walk(text: str, start: int) -> Generator[Found, None, int]:
    """Returns where the value ends."""
    if text.startswith("{", start):
        return (yield from _walk_object(text, start))
    if not text.startswith("[", start):
        value, end = DECODER.raw_decode(text, start)
        yield Found(start, value)
        return end
    at = start + 1
    while not text.startswith("]", at := _past_gap(text, at)):
        at = yield from _walk(text, at)
    return at + 1


def _walk_object(text: str, start: int) -> Generator[Found, None, int]:
    at, wraps = start + 1, False
    fields: dict[str, Any] = {}
    while not text.startswith("}", at := _past_gap(text, at)):
        key, at = DECODER.raw_decode(text, at)
        if not (isinstance(key, str) and (colon := COLON.match(text, at))):
            raise Broken(at)
        at = colon.end()
        if key in HOLD_ROWS and _opens_rows(text, at):
            at = yield from _walk(text, at)
            wraps |= key != "replies"
        else:
            fields[key], at = DECODER.raw_decode(text, at)
    if "count" in fields and "parent_id" in fields and "body" not in fields:
        yield Found(start, fields, is_stub=True)
    elif not wraps:
        yield Found(start, fields)
    return at + 1


def _opens_rows(text: str, at: int) -> bool:
    """A stub's `children` are only ids."""
    if text.startswith("[", at):
        return text.startswith(("{", "]"), _past_gap(text, at + 1))
    return text.startswith("{", at) and not text.startswith("}", _past_gap(text, at + 1))


def _past_gap(text: str, at: int) -> int:
    return gap.end() if (gap := GAP.match(text, at)) else at
