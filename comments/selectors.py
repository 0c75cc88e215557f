from django.db.models import QuerySet

from accounts.models import User, Viewer
from comments.models import Comment
from comments.shown import ShownComment, show_comment
from core.cursors import NEWEST, Page
from posts.visibility import as_seen_by, the_one, whole_for, within_reach


def comments_for(viewer: Viewer) -> QuerySet[Comment]:
    """Every comment within the viewer's reach, placeholders included, ready for `show_comment`."""
    return as_seen_by(Comment.objects.get_queryset(), viewer)


def comment_to_act_on(actor: User, comment_id: int, *, lock: bool = False) -> Comment:
    comments = _with_posts(within_reach(Comment.objects.get_queryset(), actor))
    return the_one(comments, comment_id, lock=lock)


def shown_comment(viewer: Viewer, comment_id: int) -> ShownComment:
    return show_comment(the_one(_with_posts(comments_for(viewer)), comment_id), viewer)


def comments_by(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownComment]:
    comments = _with_posts(comments_for(viewer)).filter(whole_for(viewer), author=author)
    page = NEWEST.page(comments, after=after, limit=limit)
    return Page([show_comment(comment, viewer) for comment in page.items], page.after)


def _with_posts(comments: QuerySet[Comment]) -> QuerySet[Comment]:
    return comments.select_related("post__community").defer("post__body", "post__body_html")
