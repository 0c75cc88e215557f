"""Hot posts of many communities, mixed so that none crowds out the rest: home and popular.

A post's place in the mix depends on its neighbours, so a sort value cannot say where a page ended. The
cursor lists the posts shown so far instead, and once that list is long the rest follows in plain hot order.
"""

import math
import struct
from dataclasses import dataclass
from typing import Self

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from communities.models import Community
from core import sql
from core.cursors import Position, bad_cursor
from listings.rankings import Ranking
from posts.models import Post

HOT = Ranking("hot")
MAX_COMMUNITIES = 500
BLENDED_POSTS = 200
# Each further post from a community counts as this much less hot: 6 hours older, or a third of the votes.
CROWDING = 0.5
MARK = 0xFFFFFFFF  # the low bits of an id are enough to know it again

MIX = """
    SELECT head.id FROM unnest(%(communities)s::bigint[], %(scales)s::float8[]) AS community (id, scale),
    LATERAL (
        SELECT id, hot, row_number() OVER (ORDER BY hot DESC, id DESC) - 1 AS place FROM posts_post
        WHERE community_id = community.id AND status = 'visible' AND (%(nsfw)s OR NOT nsfw)
            AND id & %(mark)s <> ALL(%(shown)s::bigint[])
        ORDER BY hot DESC, id DESC LIMIT %(count)s
    ) AS head
    ORDER BY hot - scale - %(crowding)s * place DESC, head.id DESC LIMIT %(count)s
"""


@dataclass(frozen=True)
class Progress:
    shown: tuple[int, ...] = ()
    position: Position | None = None

    @classmethod
    def decode(cls, cursor: str | None) -> Self:
        if not cursor:
            return cls()
        try:
            marks, position = cursor.split(".")
            packed = urlsafe_base64_decode(marks)
            return cls(struct.unpack(f">{len(packed) // 4}I", packed), HOT.order.decode(position))
        except (ValueError, struct.error) as error:
            raise bad_cursor() from error

    def encode(self) -> str:
        marks = urlsafe_base64_encode(struct.pack(f">{len(self.shown)}I", *self.shown))
        return f"{marks}.{HOT.order.encode(self.position) if self.position else ''}"

    @property
    def is_blending(self) -> bool:
        return len(self.shown) < BLENDED_POSTS


def mix(
    communities: QuerySet[Community], *, level: bool, nsfw: bool, shown: tuple[int, ...], count: int
) -> list[int]:
    """The next post ids. With `level`, scores are relative to each community's own hottest post.

    That lifts a small community's best to the height of a large one's, and leaves age to decide between
    them, so a dormant community's old post still sinks.
    """
    hottest = HOT.order.after(HOT.eligible(Post.objects.filter(community=OuterRef("pk"))), None)
    hottest = (hottest if nsfw else hottest.filter(nsfw=False))[:1]
    heads = communities.annotate(hot=Subquery(hottest.values("hot")), score=Subquery(hottest.values("score")))
    active = list(
        heads.filter(hot__isnull=False).order_by("-hot").values_list("pk", "score")[:MAX_COMMUNITIES]
    )
    params = {
        "communities": [pk for pk, _ in active],
        "scales": [math.log10(max(score, 1)) if level else 0.0 for _, score in active],
        "nsfw": nsfw,
        "mark": MARK,
        "shown": list(shown),
        "crowding": CROWDING,
        "count": count,
    }
    return [pk for (pk,) in sql.rows(MIX, params)]
