"""A reader sends their total. What it differs by reaches the article's through the tally, as a vote does."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from articles.models import MOST_CLAPS
from articles.selectors import find_article
from comments.services import require_unarchived
from communities.restrictions import require_unbanned
from core.ids import Kind
from core.postgres import sql
from core.ratelimits import throttle
from posts.models import Post

CLAP = f"""
    WITH changed AS (
        INSERT INTO articles_clap AS clap (article_id, user_id, count, prev)
        VALUES (%(article)s, %(user)s, %(count)s, 0)
        ON CONFLICT (article_id, user_id) DO UPDATE SET prev = clap.count, count = excluded.count
            WHERE clap.count <> excluded.count
        RETURNING count, prev
    )
    INSERT INTO votes_delta (kind, thing_id, actor_id, claps)
    SELECT {Kind.POST}, %(article)s, %(user)s, count - prev FROM changed WHERE count <> prev
"""
# Each is one statement, so that no change is counted both in the total and as waiting.
WAITING = f"SELECT coalesce(sum(claps), 0) FROM votes_delta WHERE kind = {Kind.POST} AND thing_id = post.id"
TOTALS = f"""
    SELECT coalesce((SELECT count FROM articles_clap WHERE article_id = post.id AND user_id = %s), 0),
           claps + ({WAITING})
    FROM posts_post AS post WHERE id = %s
"""


class Claps(NamedTuple):
    yours: int
    total: int


def clap(*, actor: User, post_id: int, claps: int) -> Claps:
    if not 0 <= claps <= MOST_CLAPS:
        raise ValidationError({"claps": _("Give your total, from 0 to {most}.").format(most=MOST_CLAPS)})
    post = find_article(actor, post_id)
    require_unarchived(post)
    if claps:
        require_unbanned(actor, post.community_id)
    throttle("vote", actor.pk)
    sql.prepared_rows(CLAP, {"article": post_id, "user": actor.pk, "count": claps})
    return claps_on(post, actor)._replace(yours=claps)


def claps_on(post: Post, viewer: Viewer) -> Claps:
    """A visitor's come from the cached post. Anyone else's include what the tally has yet to add."""
    return Claps(*sql.prepared_read(TOTALS, [viewer.pk, post.pk])[0]) if viewer.pk else Claps(0, post.claps)
