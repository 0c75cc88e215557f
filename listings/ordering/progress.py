"""Paging through an order that shifts under the reader.

In a blend a post's place depends on its neighbours, and every rising score falls with the clock, so a sort
value cannot say where a page ended. This cursor lists the posts shown so far instead. Once that list is
long, the rest follows by sort value.
"""

import struct
from dataclasses import dataclass
from typing import Self

from django.db.models import F, QuerySet
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from core.cursors import Order, Page, bad_cursor
from posts.models import Post

REMEMBERED_POSTS = 200
MARK = 0xFFFFFFFF  # the low bits of an id are enough to know it again


@dataclass(frozen=True)
class Progress:
    shown: tuple[int, ...] = ()
    tail: str = ""  # an ordinary cursor

    @classmethod
    def decode(cls, cursor: str | None) -> Self:
        if not cursor:
            return cls()
        try:
            marks, tail = cursor.split(".")
            packed = urlsafe_base64_decode(marks)
            return cls(struct.unpack(f">{len(packed) // 4}I", packed), tail)
        except (ValueError, struct.error) as error:
            raise bad_cursor() from error

    def encode(self) -> str:
        return f"{urlsafe_base64_encode(struct.pack(f'>{len(self.shown)}I', *self.shown))}.{self.tail}"

    @property
    def is_full(self) -> bool:
        return len(self.shown) >= REMEMBERED_POSTS

    def unseen(self, posts: QuerySet[Post]) -> QuerySet[Post]:
        return posts.alias(mark=F("pk").bitand(MARK)).exclude(mark__in=self.shown)

    def past(self, top: Page[int]) -> Page[int]:
        """`top` is the first page of the posts not yet shown, where any `after` means that there are more."""
        onward = Progress((*self.shown, *(pk & MARK for pk in top.items)))
        return Page(top.items, top.after and onward.encode())

    def by_value(self, posts: QuerySet[Post], order: Order, limit: int) -> Page[int]:
        page = order.page_of_ids(
            order.positions(self.unseen(posts), order.decode(self.tail), limit + 1), limit
        )
        return Page(page.items, page.after and Progress(self.shown, page.after).encode())
