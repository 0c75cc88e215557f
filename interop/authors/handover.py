"""Moves an imported author's posts and comments, with their karma, to the account that has claimed them."""

from dataclasses import dataclass

from django.db.models import Q

from accounts.deletion import WritingDisowned
from accounts.models import User
from comments.models import Comment, thread_tag
from communities.models import UserFlair
from core.caches.invalidation import invalidate
from core.events import Event, publish
from core.postgres import sql
from moderation.models import Case
from posts.content import Content
from posts.crossposts import update_crossposts
from posts.events import ContentImported
from posts.models import Post, post_tag

BATCH_SIZE = 500
# The heir's own votes earned the placeholder karma, and earn the heir none.
MOVE_KARMA = """
    WITH base AS (SELECT sum(base_ups - base_downs) AS karma FROM {table} WHERE id = ANY(%(ids)s::bigint[])),
    voted AS (
        SELECT coalesce(sum(dir), 0) AS by_all,
               coalesce(sum(dir) FILTER (WHERE user_id <> %(heir)s), 0) AS by_others
        FROM votes_vote WHERE kind = %(kind)s AND thing_id = ANY(%(ids)s::bigint[]) AND counts
    )
    INSERT INTO votes_delta (kind, author_id, karma)
    SELECT %(kind)s, %(author)s, -karma - by_all FROM base, voted
    UNION ALL SELECT %(kind)s, %(heir)s, karma + by_others FROM base, voted
"""


@dataclass(frozen=True)
class HistoryHandedOver(Event):
    author_id: int
    heir_id: int


def hand_over(events: list[HistoryHandedOver]) -> None:
    """A batch at a time, each of which asks for the next."""
    sql.lock_for_many_posts()
    for event in events:
        if User.objects.get(pk=event.heir_id).is_erased:  # meanwhile, so the rest has no owner
            publish(WritingDisowned(event.author_id))
            continue
        posts, comments = _move(Post, event), _move(Comment, event)
        threads = Comment.objects.filter(pk__in=comments).values_list("post", flat=True)
        cases = Case.objects.filter(post__in={*posts, *threads}, author=event.author_id)
        cases.filter(Q(post__in=posts, comment=None) | Q(comment__in=comments)).update(author=event.heir_id)
        invalidate(*map(post_tag, posts), *map(thread_tag, {*posts, *threads}))
        update_crossposts(Post.objects.filter(pk__in=posts))
        if BATCH_SIZE in (len(posts), len(comments)):
            publish(event)


def pass_on_flair(author: User, heir: User) -> None:
    """In the communities where the heir has none."""
    worn = UserFlair.objects.filter(user=author).values("community_id", "flair_id")
    UserFlair.objects.bulk_create((UserFlair(user=heir, **one) for one in worn), ignore_conflicts=True)


def _move(model: type[Content], event: HistoryHandedOver) -> list[int]:
    theirs = model._base_manager.filter(author=event.author_id).order_by(*model.lock_order)
    ids = list(theirs.select_for_update(no_key=True).values_list("pk", flat=True)[:BATCH_SIZE])
    if ids:
        kind, people = int(model.thing_kind), {"author": event.author_id, "heir": event.heir_id}
        model._base_manager.filter(pk__in=ids).update(author=event.heir_id)
        sql.rows(MOVE_KARMA.format(table=model._meta.db_table), {"kind": kind, "ids": ids, **people})
        publish(ContentImported(kind, ids))
    return ids
