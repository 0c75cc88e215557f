"""The comments in a thread that make one reader's view of it differ from everyone's."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from comments.models import Audience
from core.postgres import sql
from posts.content import HIDDEN

RECENT_FOR = timedelta(minutes=10)

# Recent ones by author first: among the comments of a busy thread, theirs would be far to seek.
OWN = f"""
    WITH RECURSIVE line AS (
        SELECT id, parent_id FROM comments_comment
        WHERE post_id = %(post)s AND author_id = %(author)s AND status IN {tuple(map(str, HIDDEN))}
        UNION
        SELECT above.id, above.parent_id FROM line JOIN comments_comment AS above ON above.id = line.parent_id
        WHERE above.audience < {Audience.EVERYONE}
    )
    SELECT id, parent_id, NULL AS created_at FROM line
    UNION ALL SELECT id, parent_id, created_at FROM (
        SELECT id, parent_id, created_at, post_id, status FROM comments_comment
        WHERE author_id = %(author)s AND created_at > %(since)s ORDER BY created_at DESC, id DESC LIMIT 20
    ) AS latest WHERE post_id = %(post)s AND status = 'visible'
    ORDER BY created_at, id
"""


class Recent(NamedTuple):
    pk: int
    parent_id: int | None
    created_at: datetime


class OwnComments(NamedTuple):
    hidden: list[int]  # those that are held or removed, and the placeholders on the way to them
    recent: list[Recent]  # oldest first


def own_comments(user_id: int | None, post_id: int) -> OwnComments:
    params = {"author": user_id, "post": post_id, "since": timezone.now() - RECENT_FOR}
    found = sql.prepared_read(OWN, params) if user_id else []
    return OwnComments([pk for pk, _, at in found if not at], [Recent(*row) for row in found if row[2]])
