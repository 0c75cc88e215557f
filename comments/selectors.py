from collections.abc import Iterable
from contextlib import suppress

from django.db.models import Prefetch, QuerySet

from accounts.models import User, Viewer
from comments.models import Comment
from comments.shown import Context, ShownComment, show_comment
from communities.standing import standing_of
from core.cursors import NEWEST, Page
from core.lookups import Lookup
from core.refusals import NotFound
from posts.content import NAMES
from posts.overlay import Own, personalised
from posts.selectors import find_post, posts_to_show
from posts.visibility import whole_for


def comments_to_show() -> QuerySet[Comment]:
    """Ready for `show_comment`."""
    return Comment.objects.get_queryset().annotate(**NAMES)


COMMENT_ROWS = Lookup(comments_to_show)


def find_comment(viewer: Viewer, comment_id: int, *, lock: bool = False) -> Comment:
    """A comment or its placeholder, with its post."""
    if comment := COMMENT_ROWS.one(comment_id, lock=lock):
        with suppress(NotFound):
            comment.post = find_post(viewer, comment.post_id)
            return comment
    raise no_such_comment()


def no_such_comment() -> NotFound:
    return NotFound("There is no such comment.")


def shown_comment(viewer: Viewer, comment_id: int) -> ShownComment:
    return _as_shown_to(viewer, [find_comment(viewer, comment_id)])[0]


def shown_when_written(author: User, comment: Comment) -> ShownComment:
    """As `shown_comment`, for one that `create_comment` has just returned."""
    standing, comment.author_name = standing_of(author), author.username
    own = Own(mine=True, moderated=standing.moderates(comment.community_id), totals=(1,))
    return own.laid_over(show_comment(comment, standing, Context.of(comment.post)))


def comments_by(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownComment]:
    comments = whole_for(comments_to_show().filter(author=author), standing_of(viewer))
    their_posts = Prefetch("post", posts_to_show().defer("body", "body_html"))
    page = NEWEST.page(comments.prefetch_related(their_posts), after=after, limit=limit)
    return Page(_as_shown_to(viewer, page.items), page.after)


def _as_shown_to(viewer: Viewer, comments: Iterable[Comment]) -> list[ShownComment]:
    standing = standing_of(viewer)
    return personalised([show_comment(row, standing, Context.of(row.post)) for row in comments], standing)
