"""Posts as the rows of a listing. Each is drawn once, whichever listings it is in."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, TypeVar

from markupsafe import Markup

from communities.standing import VISITOR
from core.caches.caching import Cache
from core.web.jinja import macros
from posts import serializers
from posts.content import Status
from posts.models import post_tag
from posts.overlay import Drawing
from posts.selectors import HEADLINE_ROWS, POST_ROWS, with_attachments
from posts.shown import ShownPost, show_post

T = TypeVar("T")


@dataclass(frozen=True)
class Cards(Generic[T]):
    cache: Cache[Drawing[ShownPost, T]]
    draw: Callable[[ShownPost], T]
    has_text: bool

    def of(self, ids: Sequence[int]) -> dict[int, Drawing[ShownPost, T]]:
        """Of those posts that are visible. The caller has checked who may read their communities."""
        found = self.cache.get_many({pk: post_tag(pk) for pk in ids}, self._build)
        return {pk: found[pk] for pk in ids if pk in found}

    def _build(self, ids: list[int]) -> dict[int, Drawing[ShownPost, T]]:
        posts, cards = (POST_ROWS if self.has_text else HEADLINE_ROWS).many(ids), {}
        for post in with_attachments(posts.values()):
            if not self.has_text:
                post.body, post.body_html = "", vars(post)["opening"]
            if post.status == Status.VISIBLE:
                cards[post.pk] = Drawing(item := show_post(post, VISITOR), self.draw(item))
        return cards


def head_of_thread(post: ShownPost, *, shareable: bool) -> Markup:
    return _head(post, shareable, bool(post.poll and post.poll.is_closed), int(time.time() // 10))


@lru_cache(maxsize=32)
def _head(post: ShownPost, shareable: bool, *clock: object) -> Markup:
    """A busy thread's readers mostly see the same. Only the clock can change the drawing of an equal post."""
    return Markup(macros("posts/_post.html").post(post, full=True, shareable=shareable))


def _markup(post: ShownPost) -> bytes:
    return str.encode(macros("posts/_post.html").post(post))


HTML_CARDS = Cards(Cache("html card", seconds=60, shared=True), _markup, has_text=False)
JSON_CARDS: Cards[dict[str, Any]] = Cards(
    Cache("json card", seconds=60, shared=True), serializers.Post.of, has_text=True
)
PLAIN_CARDS: Cards[ShownPost] = Cards(Cache("plain card", seconds=60), lambda post: post, has_text=True)
