"""Keyset paging. A cursor carries the sort value and the id of the last row shown."""

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import isfinite
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import F, Field, Func, Model, Q, QuerySet, Value
from django.db.models.lookups import GreaterThan, LessThan
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _

T = TypeVar("T")
M = TypeVar("M", bound=Model)

DEFAULT_PAGE_SIZE = 25
MAX_PAGE_SIZE = 100
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    after: str | None


class Position(NamedTuple):
    value: Any
    pk: int


def microseconds(moment: datetime) -> int:
    """Since 1970. Exact, as `timestamp()`'s float is not."""
    return (moment - EPOCH) // MICROSECOND


def bad_cursor() -> ValidationError:
    return ValidationError({"after": _("That position is not from this list and sort. Start from the top.")})


@dataclass(frozen=True)
class Order:
    """A sort by one column. Values tie often; without the id, a row could be on two pages or on none."""

    column: str
    type: type[int | float | datetime]
    descending: bool = True

    def position_of(self, row: Model) -> Position:
        return Position(getattr(row, self.column), row.pk)

    def encode(self, position: Position) -> str:
        value = microseconds(position.value) if self.type is datetime else position.value
        return urlsafe_base64_encode(struct.pack(self._layout, self._tag, value, position.pk))

    def decode(self, cursor: str | None) -> Position | None:
        if not cursor:
            return None
        try:
            tag, value, pk = struct.unpack(self._layout, urlsafe_base64_decode(cursor))
            if tag != self._tag or not isfinite(value):
                raise bad_cursor()
            return Position(EPOCH + value * MICROSECOND if self.type is datetime else value, pk)
        except (ValueError, OverflowError, struct.error) as error:
            raise bad_cursor() from error

    def beyond(self, position: Position) -> Q:
        compare = LessThan if self.descending else GreaterThan
        return Q(compare(_row(F(self.column), F("pk")), _row(Value(position.value), Value(position.pk))))

    def after(self, queryset: QuerySet[M], position: Position | None) -> QuerySet[M]:
        if position:
            queryset = queryset.filter(self.beyond(position))
        sign = "-" if self.descending else ""
        return queryset.order_by(f"{sign}{self.column}", f"{sign}pk")

    def page(self, queryset: QuerySet[M], *, after: str | None, limit: int) -> Page[M]:
        return self._page_of(list(self.after(queryset, self.decode(after))[: limit + 1]), limit)

    def merged_page(self, querysets: Iterable[QuerySet[Any]], *, after: str | None, limit: int) -> Page[Any]:
        position = self.decode(after)
        found = [row for queryset in querysets for row in self.after(queryset, position)[: limit + 1]]
        return self._page_of(sorted(found, key=self.position_of, reverse=self.descending), limit)

    def positions(self, queryset: QuerySet[M], after: Position | None, count: int) -> list[Position]:
        return [Position(*row) for row in self.after(queryset, after).values_list(self.column, "pk")[:count]]

    def page_of_ids(self, found: list[Position], limit: int) -> Page[int]:
        """One position more than the limit shows that there is a next page."""
        cursor = self.encode(found[limit - 1]) if len(found) > limit else None
        return Page([position.pk for position in found[:limit]], cursor)

    def _page_of(self, found: list[M], limit: int) -> Page[M]:
        return Page(found[:limit], self.page_of_ids([*map(self.position_of, found)], limit).after)

    @property
    def _layout(self) -> str:
        return ">Hdq" if self.type is float else ">Hqq"

    @property
    def _tag(self) -> int:
        return zlib.crc32(f"{self.column} {self.descending}".encode()) & 0xFFFF


def _row(*columns: F | Value) -> Func:
    # PostgreSQL turns a row comparison into one index range, however many values tie.
    return Func(*columns, function="ROW", output_field=Field())


NEWEST = Order("created_at", datetime)
HIGHEST_ID = Order("id", int)  # the latest row first, where none is imported
