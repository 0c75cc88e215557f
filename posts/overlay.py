"""Lays what is one viewer's own over items that everyone shares: their votes, and their controls."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from communities.standing import Standing
from core.ids import Kind
from posts.shown import Shown
from votes.selectors import own_totals

S = TypeVar("S", bound=Shown)
T = TypeVar("T")

TOTALS = ("my_vote", "ups", "downs", "comment_count")


class Own(NamedTuple):
    mine: bool
    moderated: bool
    totals: tuple[int, ...]

    def laid_over(self, item: S) -> S:
        totals: dict[str, Any] = dict(zip(TOTALS, self.totals, strict=False))
        return replace(item, mine=self.mine, moderated=self.moderated, **totals)


@dataclass(frozen=True)
class Drawing(Generic[S, T]):
    """An item, and its markup or JSON for a reader who has nothing of their own in it."""

    item: S
    common: T
    # Filled by each process as it goes: everyone who upvoted an item sees the same drawing of it.
    variants: dict[Own, T] = field(default_factory=dict)


class Overlay:
    """What is a viewer's own among some things, from one query."""

    def __init__(self, standing: Standing, ids: Mapping[Kind, Collection[int]]) -> None:
        self.standing = standing
        self.totals = own_totals(standing.user_id, ids) if standing.user_id and any(ids.values()) else {}

    def changed(self, kind: Kind) -> Collection[int]:
        """The things on which the viewer has a vote, or a change that is waiting."""
        return self.totals.get(kind, {})

    def own(self, item: Shown) -> Own | None:
        kind, pk = item.thing_id
        mine = item.author is not None and item.author.pk == self.standing.user_id
        own = Own(mine, self.standing.moderates(item.community_id), self.totals.get(kind, {}).get(pk, ()))
        return own if any(own) else None

    def laid_over(self, item: S) -> S:
        return own.laid_over(item) if (own := self.own(item)) else item

    def drawn(self, drawing: Drawing[S, T], draw: Callable[[S], T]) -> T:
        if not (own := self.own(drawing.item)):
            return drawing.common
        if own not in drawing.variants:
            drawing.variants[own] = draw(own.laid_over(drawing.item))
        return drawing.variants[own]


def personalised(items: Sequence[S], standing: Standing) -> list[S]:
    """They are all of one kind."""
    ids = {items[0].thing_id.kind: [item.thing_id.pk for item in items]} if items else {}
    return list(map(Overlay(standing, ids).laid_over, items))
