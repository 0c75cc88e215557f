"""Hot posts of many communities, mixed so that none crowds out the rest: home and popular."""

from collections.abc import Collection

from communities.standing import Standing
from core.ids import Kind
from core.postgres import sql
from listings.ordering.progress import MARK
from listings.ordering.rankings import Ranking
from votes.models import Shelf

HOT = Ranking("hot")
MAX_COMMUNITIES = 500
# Each further post from a community counts as this much less hot: 6 hours older, or a third of the votes.
CROWDING = 0.5

LISTED = "status = 'visible' AND (%(nsfw)s OR NOT nsfw)"
# `listings.unwanted`, for a reader who has met something that they do not want.
WANTED = f"""
    AND (coalesce(author_id, 0) <> ALL(%(blocked)s::bigint[]) OR community_id = ANY(%(moderated)s::bigint[]))
    AND NOT EXISTS (
        SELECT FROM votes_bookmark
        WHERE user_id = %(user)s AND kind = {Kind.POST} AND thing_id = {{post}}.id
        AND shelf = {Shelf.HIDDEN} OFFSET 0
    )
"""
# Of a post and its crossposts, home has only the hottest. The `OFFSET 0` keeps these look-ups by key.
UNSHOWN = f"""
    {LISTED} {{wanted}} AND id & {MARK} <> ALL(%(shown)s::bigint[])
    AND (original_id IS NULL OR NOT %(home)s OR NOT EXISTS (
        SELECT FROM posts_post WHERE original_id = post.original_id AND (hot, id) > (post.hot, post.id)
        AND community_id = ANY(%(communities)s::bigint[]) AND {LISTED} {{rival_wanted}} OFFSET 0
    ))
"""
HOTTEST_FIRST = "ORDER BY hot DESC, id DESC"

# A page of N posts comes from the N communities whose next post is best, and no post on it is below the
# worst of those. So only a few rows are read for each community.
MIX = f"""
    WITH active AS (
        SELECT pk, CASE WHEN %(home)s THEN log(greatest(score, 1)) ELSE 0 END AS scale
        FROM unnest(%(communities)s::bigint[]) AS given (pk), LATERAL (
            SELECT hot, score FROM posts_post WHERE community_id = pk AND {LISTED} {HOTTEST_FIRST} LIMIT 1
        ) AS hottest
        ORDER BY hot DESC LIMIT {MAX_COMMUNITIES}
    ), leaders AS (
        SELECT pk, scale, hot - scale AS best FROM active, LATERAL (
            SELECT id, hot FROM posts_post AS post
            WHERE community_id = pk AND {UNSHOWN} {HOTTEST_FIRST} LIMIT 1
        ) AS next
        ORDER BY best DESC, id DESC LIMIT %(count)s
    ), cut AS (
        SELECT CASE WHEN count(*) = %(count)s THEN min(best) - 1e-6 ELSE '-infinity' END AS worst FROM leaders
    )
    SELECT id FROM leaders, cut, LATERAL (
        SELECT id, hot, row_number() OVER ({HOTTEST_FIRST}) - 1 AS place FROM posts_post AS post
        WHERE community_id = pk AND {UNSHOWN} AND hot >= worst + scale {HOTTEST_FIRST} LIMIT %(count)s
    ) AS head
    ORDER BY hot - scale - {CROWDING} * place DESC, id DESC LIMIT %(count)s
"""
SHARED_MIX = MIX.format(wanted="", rival_wanted="")
OWN_MIX = MIX.format(wanted=WANTED.format(post="post"), rival_wanted=WANTED.format(post="posts_post"))

# Popular would otherwise look into every community on the site.
PROMINENT = f"""
    (SELECT community_id FROM posts_post WHERE status = 'visible' {HOTTEST_FIRST} LIMIT 500)
    UNION (SELECT id FROM communities_community ORDER BY subscriber_count DESC, id DESC LIMIT 100)
"""


def prominent_communities() -> list[int]:
    return [pk for (pk,) in sql.prepared_read(PROMINENT, [])]


def mix(
    communities: Collection[int],
    *,
    home: bool,
    nsfw: bool,
    reader: Standing | None,
    shown: tuple[int, ...],
    count: int,
) -> list[int]:
    """The next post ids. On home, scores are relative to each community's own hottest post.

    That lifts a small community's best to the height of a large one's, and leaves age to decide between
    them, so a dormant community's old post still sinks.
    """
    params = {
        "communities": sql.id_array(communities),
        "home": home,
        "nsfw": nsfw,
        "shown": sql.id_array(shown),
        "count": count,
    }
    if reader:
        params["user"], params["blocked"] = reader.user_id, sql.id_array(reader.blocked)
        params["moderated"] = sql.id_array(reader.moderated)
    return [pk for (pk,) in sql.prepared_read(OWN_MIX if reader else SHARED_MIX, params)]
