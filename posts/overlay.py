"""Lays what is one viewer's own over items that everyone shares: their votes, and their controls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from communities.standing import Standing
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


def personalised(items: Sequence[S], standing: Standing) -> list[S]:
    owns = _owns(items, standing)
    return [owns[index].laid_over(item) if index in owns else item for index, item in enumerate(items)]


def overlaid(drawings: Sequence[Drawing[S, T]], standing: Standing, draw: Callable[[S], T]) -> list[T]:
    drawn = [drawing.common for drawing in drawings]
    for index, own in _owns([drawing.item for drawing in drawings], standing).items():
        drawing = drawings[index]
        if own not in drawing.variants:
            drawing.variants[own] = draw(own.laid_over(drawing.item))
        drawn[index] = drawing.variants[own]
    return drawn


def _owns(items: Sequence[Shown], standing: Standing) -> dict[int, Own]:
    """By index, for the items that differ for this viewer. They are all of one kind."""
    if not (items and (user_id := standing.user_id)):
        return {}
    totals = own_totals(user_id, items[0].thing_id.kind, [item.thing_id.pk for item in items])
    owns = {}
    for index, item in enumerate(items):
        mine = item.author is not None and item.author.pk == user_id
        moderated, own = standing.moderates(item.community_id), totals.get(item.thing_id.pk, ())
        if mine or moderated or own:
            owns[index] = Own(mine, moderated, own)
    return owns
