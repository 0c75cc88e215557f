"""Lays what is one viewer's own over items that everyone shares: their votes, and their controls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
    by_id = {item.thing_id.pk: item for item in items}
    found = owns(by_id, standing, by_id)
    return [found[pk].laid_over(item) if pk in found else item for pk, item in by_id.items()]


def overlaid(drawings: Mapping[int, Drawing[S, T]], standing: Standing, draw: Callable[[S], T]) -> list[T]:
    drawn = {pk: drawing.common for pk, drawing in drawings.items()}
    for pk, own in owns({pk: drawing.item for pk, drawing in drawings.items()}, standing, drawings).items():
        drawing = drawings[pk]
        if own not in drawing.variants:
            drawing.variants[own] = draw(own.laid_over(drawing.item))
        drawn[pk] = drawing.variants[own]
    return list(drawn.values())


def owns(items: Mapping[int, Shown], standing: Standing, may_have_controls: Iterable[int]) -> dict[int, Own]:
    """By id, for the items that differ for this viewer. They are all of one kind."""
    if not (items and (user_id := standing.user_id)):
        return {}
    totals, found = own_totals(user_id, next(iter(items.values())).thing_id.kind, items), {}
    for pk in {*totals, *may_have_controls}:
        item = items[pk]
        mine = item.author is not None and item.author.pk == user_id
        if (moderated := standing.moderates(item.community_id)) or mine or pk in totals:
            found[pk] = Own(mine, moderated, totals.get(pk, ()))
    return found
