"""Hot posts of many communities, mixed so that none crowds out the rest: home and popular."""

import math

from django.db.models import OuterRef, QuerySet, Subquery

from communities.models import Community
from core import sql
from listings.progress import MARK
from listings.rankings import Ranking
from posts.models import Post

HOT = Ranking("hot")
MAX_COMMUNITIES = 500
# Each further post from a community counts as this much less hot: 6 hours older, or a third of the votes.
CROWDING = 0.5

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
