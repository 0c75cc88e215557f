"""Reddit's cursors are the names of items, where ours are positions.

An item can move between two pages, so the position at which a page ended is remembered under its name.
Without that memory, the item is looked up where it stands now.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from django.core.cache import cache
from django.db.models import Model, QuerySet

from core.breakers import breaker
from core.cursors import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, Order, Page, Position
from interop.reddit_api.calls import Call
from interop.reddit_api.shapes import fullname, number_in

M = TypeVar("M", bound=Model)
T = TypeVar("T")

REMEMBERED_FOR = 3600  # seconds
PAGES_SEARCHED = 10
NOT_OF_THE_LISTING = {"after", "before", "count", "limit", "raw_json"}


class Naming(NamedTuple):
    """How the rows of one kind are named in a cursor."""

    name: Callable[[int], str]
    number: Callable[[str], int | None]  # None for a name that is not of this kind

    @classmethod
    def by_fullname(cls, kind: str) -> "Naming":
        return cls(lambda pk: fullname(kind, pk), lambda name: number_in(name, kind))


def limit_of(call: Call) -> int:
    return call.clamped("limit", most=MAX_PAGE_SIZE, default=DEFAULT_PAGE_SIZE)


def window(
    call: Call,
    sources: Mapping[Naming, QuerySet[Any]],
    order: Order,
    *,
    anchors: Mapping[Naming, QuerySet[Any]] | None = None,
) -> Page[tuple[Naming, int]]:
    """A page of several queries merged. `anchors` also hold the rows that have left them."""
    anchors, limit = anchors or sources, limit_of(call)
    cursors = (name for name in ("after", "before") if any(n.number(call.line(name)) for n in anchors))
    start = None
    if cursor := next(cursors, None):  # one that is malformed is ignored
        remembered = recall(call, call.line(cursor)) if cursor == "after" else None
        if not (start := remembered or _position(call.line(cursor), anchors, order)):
            return Page([], None)
    reading = replace(order, descending=not order.descending) if cursor == "before" else order
    found = [
        (at, naming) for naming, rows in sources.items() for at in reading.positions(rows, start, limit + 1)
    ]
    found.sort(key=lambda one: one[0], reverse=reading.descending)
    page = [(naming, at.pk) for at, naming in found[:limit]]
    if cursor == "before":
        return Page(page[::-1], None)
    if len(found) <= limit:
        return Page(page, None)
    end, naming = found[limit - 1]
    remember(call, after := naming.name(end.pk), end)
    return Page(page, after)


def rows_in_window(call: Call, rows: QuerySet[M], order: Order, naming: Naming) -> Page[M]:
    page = window(call, {naming: rows}, order)
    found = rows.in_bulk([pk for _, pk in page.items])
    return Page([found[pk] for _, pk in page.items if pk in found], page.after)


def ranked(call: Call, fetch: Callable[[str | None, int], Page[T]], name_of: Callable[[T], str]) -> Page[T]:
    """For a list that only its own cursors can enter. `fetch` takes one of those and a limit."""
    after, before, limit = call.line("after").lower(), call.line("before").lower(), limit_of(call)
    anchor = next((name for name in (after, before) if any(number_in(name, f"t{n}") for n in (1, 3, 5))), "")
    cursor = recall(call, after) if after == anchor and anchor else None
    if cursor or not anchor:
        page = fetch(cursor, limit)
        if not (page.items and page.after):
            return Page(page.items, None)
        remember(call, last := name_of(page.items[-1]), page.after)
        return Page(page.items, last)
    items: list[T] = []
    place = None
    for _ in range(PAGES_SEARCHED):
        items += (page := fetch(cursor, MAX_PAGE_SIZE)).items
        place = next((n for n, item in enumerate(items) if name_of(item) == anchor), None)
        if not (cursor := page.after) or (place is not None and len(items) > place + limit + 1):
            break
    if place is None:
        return Page([], None)
    if anchor != after:
        return Page(items[max(0, place - limit) : place], None)
    rest = items[place + 1 :]
    return Page(rest[:limit], name_of(rest[limit - 1]) if len(rest) > limit else None)


def remember(call: Call, name: str, position: object) -> None:
    breaker.attempt(cache.set, _key(call, name), position, REMEMBERED_FOR)


def recall(call: Call, name: str) -> Any:
    return breaker.attempt(cache.get, _key(call, name))


def _key(call: Call, name: str) -> str:
    listing = sorted((key, value) for key, value in call.params.items() if key not in NOT_OF_THE_LISTING)
    whose = [call.who, call.request.path, listing, name.lower()]
    return f"page-end:{hashlib.sha256(ascii(whose).encode()).hexdigest()}"


def _position(name: str, anchors: Mapping[Naming, QuerySet[Any]], order: Order) -> Position | None:
    for naming, rows in anchors.items():
        if (pk := naming.number(name)) and (found := order.positions(rows.filter(pk=pk), None, 1)):
            return found[0]
    return None
