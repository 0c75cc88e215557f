"""The sorts and time windows of a listing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.cursors import NEWEST, Order
from listings.ordering import rising
from posts.content import Status
from posts.models import Post

SORTS = {
    "hot": Order("hot", float),
    "new": NEWEST,
    "top": Order("score", int),
    "rising": Order("rising", float),
    "controversial": Order("controversy", float),
}
RANKINGS_TAG = "rankings"  # ended whenever a post may have moved in one
WINDOWED_SORTS = ("top", "controversial")
WINDOWS = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
    "all": None,
}


@dataclass(frozen=True)
class Ranking:
    sort: str
    window: str = "all"

    @classmethod
    def of(cls, sort: str, window: str) -> Self:
        return cls(sort, window if sort in WINDOWED_SORTS else "all")

    @property
    def order(self) -> Order:
        return SORTS[self.sort]

    @property
    def max_age(self) -> timedelta | None:
        return rising.MAX_AGE if self.sort == "rising" else WINDOWS[self.window]

    def eligible(self, posts: QuerySet[Post]) -> QuerySet[Post]:
        posts = posts.filter(status=Status.VISIBLE)
        if self.sort == "rising":
            posts = rising.with_rising(posts).filter(Q(rising__isnull=False))
        return posts.filter(created_at__gt=timezone.now() - self.max_age) if self.max_age else posts

    def value_of(self, post: Post, now: datetime) -> float | None:
        """`eligible` for one post from `with_rising`: its sort value, or None if it is not listed."""
        listed = post.status == Status.VISIBLE and not (
            self.max_age and post.created_at <= now - self.max_age
        )
        return getattr(post, self.order.column) if listed else None


RISING = Ranking("rising")
# `new` is not among these: it reads an index, so that a post is there at once.
KEPT_IN_REDIS = [Ranking("hot"), RISING, *(Ranking(s, w) for s in WINDOWED_SORTS for w in WINDOWS)]
