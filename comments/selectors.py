from collections.abc import Iterable
from contextlib import suppress

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from comments.models import Comment
from comments.shown import Context, ShownComment, show_comment
from communities.models import Permission
from communities.standing import standing_of
from core.cursors import NEWEST, Page
from core.postgres.lookups import Lookup
from core.refusals import NotFound
from posts.content import BYLINE, Status
from posts.overlay import Own, personalised
from posts.selectors import find_post, posts_to_show, with_facts
from posts.visibility import whole_for


def comments_to_show() -> QuerySet[Comment]:
    """Ready for `show_comment`."""
    return Comment.objects.get_queryset().annotate(**BYLINE)


COMMENT_ROWS = Lookup(comments_to_show)
BARE_ROWS = Lookup(Comment.objects.get_queryset)  # enough to act on one


def find_comment(
    viewer: Viewer, comment_id: int, *, lock: bool = False, rows: Lookup[Comment] = BARE_ROWS
) -> Comment:
    """A comment or its placeholder, with its post."""
    if comment := rows.one(comment_id, lock=lock):
        with suppress(NotFound):
            comment.post = find_post(viewer, comment.post_id)
            return comment
    raise no_such_comment()


def no_such_comment() -> NotFound:
    return NotFound(_("There is no such comment."))


def shown_comment(viewer: Viewer, comment_id: int) -> ShownComment:
    return comments_shown_to(viewer, [find_comment(viewer, comment_id, rows=COMMENT_ROWS)])[0]


def shown_when_written(author: User, comment: Comment) -> ShownComment:
    """As `shown_comment`, for one that `create_comment` has just returned."""
    standing, comment.author_name = standing_of(author), author.username
    worn = comment.post.community.about.flair_with(standing.flair.get(comment.community_id))
    comment.author_flair, comment.by_moderator = worn and worn[:3], comment.community_id in standing.moderated
    own = Own(mine=True, moderated=standing.may(Permission.POSTS, comment.community_id), totals=(0, 1))
    return own.laid_over(show_comment(comment, standing, Context.of(comment.post)))


def whole_comments(viewer: Viewer) -> QuerySet[Comment]:
    standing = standing_of(viewer)
    their_posts = Prefetch("post", posts_to_show().defer("body", "body_html"))
    return whole_for(comments_to_show(), standing).filter(standing.unblocked()).prefetch_related(their_posts)


def profile_comments(author: User, viewer: Viewer) -> QuerySet[Comment]:
    comments = whole_comments(viewer).filter(author=author)
    # AutoModerator's replies can quote a post, and would lead readers to what was never let through.
    return comments.filter(post__status=Status.VISIBLE) if author.is_robot else comments


def comments_by(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownComment]:
    page = NEWEST.page(profile_comments(author, viewer), after=after, limit=limit)
    return Page(comments_shown_to(viewer, page.items), page.after)


def comments_shown_to(viewer: Viewer, comments: Iterable[Comment]) -> list[ShownComment]:
    standing = standing_of(viewer)
    shown = [show_comment(row, standing, Context.of(row.post)) for row in with_facts(comments)]
    return personalised(shown, standing)
