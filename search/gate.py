"""Which of a back end's matches a reader may be shown or told of. The index can lag; these rows cannot."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Viewer
from comments.models import Comment
from comments.selectors import comments_shown_to, whole_comments
from comments.shown import ShownComment
from comments.threads.contest import outside_contests
from communities.models import OPEN_TO_READ, Community
from communities.selectors import readable_communities, with_standing
from communities.standing import standing_of
from core.postgres import sql
from posts.content import Status
from posts.models import Post
from posts.selectors import as_shown_to, whole_posts, with_attachments
from posts.shown import ShownPost
from search.backends.interface import Subject

Item = ShownPost | ShownComment | Community


def findable(viewer: Viewer, subject: Subject, ids: Collection[int]) -> QuerySet[Any]:
    """As in a listing, what is held or removed is left out even for those who could open it."""
    if subject == Subject.COMMUNITIES:
        return readable_communities(viewer).filter(sql.among(ids))
    hides_nsfw = standing_of(viewer).hides_nsfw
    rows: QuerySet[Post] | QuerySet[Comment]
    if subject == Subject.COMMENTS:
        rows = whole_comments(viewer).filter(
            outside_contests(standing_of(viewer)), Q(post__nsfw=False) if hides_nsfw else Q()
        )
    else:
        # Or a crosspost would be found by the title that it may no longer show.
        public = Post.objects.filter(status=Status.VISIBLE, community__access__in=OPEN_TO_READ)
        has_its_title = Q(borrows_title=False) | Exists(public.filter(pk=OuterRef("original")))
        rows = whole_posts(viewer).filter(has_its_title, Q(nsfw=False) if hides_nsfw else Q())
    return rows.filter(sql.among(ids), status=Status.VISIBLE).order_by()


def shown(viewer: Viewer, subject: Subject, ids: Collection[int]) -> dict[int, Item]:
    rows = findable(viewer, subject, ids)
    if subject == Subject.COMMUNITIES:
        return {row.pk: with_standing(row, standing_of(viewer)) for row in rows.prefetch_related("rules")}
    is_post = subject == Subject.POSTS
    items = as_shown_to(viewer, with_attachments(rows)) if is_post else comments_shown_to(viewer, rows)
    return {item.thing_id.pk: item for item in items}
