"""A page of a listing for one reader: shared ids, shared cards, and what is their own laid over them."""

from functools import partial
from typing import Generic, NamedTuple, TypeVar

from accounts.models import Viewer
from communities.models import ACCESS_TAG
from communities.standing import standing_of
from core.caching import Cache
from core.cursors import Page
from core.ids import Kind
from listings.choosing import choose
from listings.rankings import Ranking
from listings.scopes import Scope
from posts.cards import Cards
from posts.overlay import Overlay

T = TypeVar("T")

# Short enough that, with the tally before them and nginx after, a ranking is never 5 seconds behind.
FIRST_PAGES: Cache[Page[int]] = Cache("first page", seconds=1)
HOME_PAGES: Cache[Page[int]] = Cache("home page", seconds=3)


class Listing(NamedTuple, Generic[T]):
    items: list[T]
    after: str | None
    post_ids: list[int]


def listing(
    viewer: Viewer, scope: Scope, cards: Cards[T], *, sort: str, t: str, after: str | None, limit: int
) -> Listing[T]:
    ranking = Ranking.of(sort, t)
    afresh = partial(choose, scope, ranking, after, limit)
    # Few readers share a later page, and `new` shows a post the moment that it is made.
    if after or sort == "new":
        page = afresh()
    else:
        cache = HOME_PAGES if scope.kind == "home" else FIRST_PAGES
        page = cache.get((scope.key, sort, ranking.window, limit), afresh, tag=ACCESS_TAG)
    if len(drawings := cards.of(page.items)) < len(page.items):
        # One has been hidden since, and would leave a gap.
        drawings = cards.of((page := afresh()).items)
    overlay = Overlay(standing_of(viewer), {Kind.POST: drawings})
    return Listing([overlay.drawn(card, cards.draw) for card in drawings.values()], page.after, page.items)
