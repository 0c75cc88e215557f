"""Lays what is one viewer's own over items that everyone shares: their votes, marks, blocks and controls."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Self, TypeVar

from communities.models import Permission
from communities.standing import Standing
from core.ids import Kind
from core.postgres import sql
from posts.shown import Shown, ShownPost
from votes.selectors import own_totals

S = TypeVar("S", bound=Shown)
T = TypeVar("T")

TOTALS = ("shelves", "my_vote", "ups", "downs", "comment_count", "claps")
POLL_CHOICES = (
    "SELECT poll_id, option_id FROM posts_pollvote WHERE user_id = %s AND poll_id = ANY(%s::bigint[])"
)


class Own(NamedTuple):
    mine: bool
    moderated: bool
    totals: tuple[int, ...]
    blocked: bool = False
    poll_choice: int | None = None
    original_blocked: bool = False

    @property
    def shelves(self) -> int:
        return self.totals[0] if self.totals else 0

    def laid_over(self, item: S) -> S:
        totals: dict[str, Any] = dict(zip(TOTALS, self.totals, strict=False))
        if item.score_hidden:
            totals |= {"ups": item.ups, "downs": item.downs}
        if self.poll_choice and isinstance(item, ShownPost) and item.poll:
            totals["poll"] = item.poll._replace(choice=self.poll_choice)
        if self.original_blocked and isinstance(item, ShownPost) and item.original:
            totals["original"] = replace(item.original, blocked=True).as_placeholder()
        item = replace(item, mine=self.mine, moderated=self.moderated, blocked=self.blocked, **totals)
        return item.as_placeholder() if self.blocked else item


@dataclass(frozen=True)
class Drawing(Generic[S, T]):
    """An item, and its markup or JSON for a reader who has nothing of their own in it."""

    item: S
    common: T
    # Filled by each process as it goes: everyone who upvoted an item sees the same drawing of it.
    variants: dict[Own, T] = field(default_factory=dict)

    def with_own(self, own: Own | None, draw: Callable[[S], T]) -> T:
        if not own:
            return self.common
        if own not in self.variants:
            self.variants[own] = draw(own.laid_over(self.item))
        return self.variants[own]


class Overlay:
    """What is a viewer's own among some things, from one query, and one more if any is a poll."""

    def __init__(
        self, standing: Standing, ids: Mapping[Kind, Collection[int]], polls: Collection[int] = ()
    ) -> None:
        self.standing = standing
        self.totals = own_totals(standing.user_id, ids) if standing.user_id and any(ids.values()) else {}
        self.poll_choices = own_poll_choices(standing.user_id, polls) if standing.user_id and polls else {}

    @classmethod
    def of(cls, items: Collection[Shown], standing: Standing) -> Self:
        ids: defaultdict[Kind, list[int]] = defaultdict(list)
        for item in items:
            ids[item.thing_id.kind].append(item.thing_id.pk)
        return cls(standing, ids, [i.thing_id.pk for i in items if isinstance(i, ShownPost) and i.poll])

    def changed(self, kind: Kind) -> Collection[int]:
        """The things on which the viewer has a vote, a bookmark, or a change that is waiting."""
        return self.totals.get(kind, {})

    def own(self, item: Shown) -> Own | None:
        kind, pk = item.thing_id
        standing, author_id = self.standing, item.author.pk if item.author else 0
        own = (
            author_id == standing.user_id,
            standing.may(Permission.POSTS, item.community_id),
            self.totals[kind].get(pk, ()) if self.totals else (),
            standing.blocks(author_id, item.community_id),
            self.poll_choices.get(pk) if self.poll_choices and kind == Kind.POST else None,
            bool(standing.blocked) and self._blocks_original(item),
        )
        return Own(*own) if any(own) else None

    def laid_over(self, item: S) -> S:
        return own.laid_over(item) if (own := self.own(item)) else item

    def _blocks_original(self, item: Shown) -> bool:
        original = item.original if isinstance(item, ShownPost) else None
        # A moderator of the crosspost's community has to see what it shows there.
        return bool(
            original and original.author and self.standing.blocks(original.author.pk, item.community_id)
        )


def personalised(items: Sequence[S], standing: Standing) -> list[S]:
    return list(map(Overlay.of(items, standing).laid_over, items))


def own_poll_choices(user_id: int, polls: Collection[int]) -> dict[int, int]:
    return dict(sql.prepared_read(POLL_CHOICES, [user_id, sql.id_array(polls)]))
