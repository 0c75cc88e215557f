"""A page of a listing for one reader: shared ids, shared cards, and what is their own laid over them."""

import secrets
from dataclasses import replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from accounts.models import Viewer
from communities.models import ACCESS_TAG
from communities.standing import Standing, standing_of
from core.caches.caching import Cache
from core.cursors import Page
from listings.ordering.choosing import choose
from listings.ordering.rankings import RANKINGS_TAG, Ranking
from listings.scopes import Scope
from posts.cards import Cards
from posts.overlay import Drawing, Overlay, Own
from posts.selectors import announcements_of
from posts.shown import ShownPost

T = TypeVar("T")

# Short enough that, with the tally before them and nginx after, a ranking is never 5 seconds behind.
FIRST_PAGES: Cache[Page[int]] = Cache("first page", seconds=1)
# Each home is one reader's own merge, so it is kept until a ranking moves. That is looked at every 3 seconds.
HOME_PAGES: Cache[Page[int]] = Cache("home page", seconds=60)
EPOCH: Cache[str] = Cache("home epoch", seconds=3, shared=True)
LAST_MOVE: Cache[str] = Cache("last move", seconds=60, shared=True)


class Listing(NamedTuple, Generic[T]):
    items: list[T]
    after: str | None
    post_ids: list[int]


def listing(
    viewer: Viewer, scope: Scope, cards: Cards[T], *, sort: str, t: str, after: str | None, limit: int
) -> Listing[T]:
    standing, ranking = standing_of(viewer), Ranking.of(sort, t)
    if sort == "hot" and scope.community and not scope.flair and (ids := announcements_of(scope.community)):
        scope = replace(scope, pinned=ids, key=f"{scope.key} {ids}")
    leading = [] if after else list(scope.pinned)
    limit = max(1, limit - len(leading))
    afresh = partial(choose, scope, ranking, after, limit)
    # Few readers share a later page, and `new` shows a post the moment that it is made.
    if after or sort == "new":
        page = afresh()
    elif scope.kind == "home":
        page = HOME_PAGES.get((scope.key, sort, ranking.window, limit, _epoch()), afresh, tag=ACCESS_TAG)
    else:
        page = FIRST_PAGES.get((scope.key, sort, ranking.window, limit), afresh, tag=ACCESS_TAG)
    rows = _rows(page.items, cards, standing)
    unwanted = scope.unwanted_by(standing)
    # One that has been removed since, or that this reader does not want, would leave a gap.
    if len(rows) < len(page.items) or any(unwanted.covers(card.item, own) for card, own in rows):
        page = choose(replace(scope, unwanted=unwanted) if standing.user_id else scope, ranking, after, limit)
        rows = _rows(page.items, cards, standing)
    if leading:
        rows[:0] = [
            row for row in _rows(leading, cards, standing) if not unwanted.covers(row[0].item, row[1])
        ]
    return Listing([card.with_own(own, cards.draw) for card, own in rows], page.after, leading + page.items)


def _epoch() -> str:
    return EPOCH.get("", partial(LAST_MOVE.get, "", secrets.token_urlsafe, tag=RANKINGS_TAG), tag=ACCESS_TAG)


def _rows(
    ids: list[int], cards: Cards[T], standing: Standing
) -> list[tuple[Drawing[ShownPost, T], Own | None]]:
    drawings = cards.of(ids).values()
    overlay = Overlay.of([card.item for card in drawings], standing)
    return [(card, overlay.own(card.item)) for card in drawings]
