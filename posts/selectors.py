from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User, Viewer
from core.cursors import NEWEST, Page
from core.refusals import NotFound
from posts.models import Media, Post
from posts.shown import ShownPost, show_post
from posts.visibility import as_seen_by, the_one, whole_for, within_reach


def posts_for(viewer: Viewer) -> QuerySet[Post]:
    """Every post within the viewer's reach, placeholders included, ready for `show_post`."""
    return as_seen_by(Post.objects.all(), viewer).select_related("community").prefetch_related("media")


def find_post(viewer: Viewer, post_id: int) -> Post:
    return the_one(posts_for(viewer), post_id)


def post_to_act_on(actor: User, post_id: int, *, lock: bool = False) -> Post:
    return the_one(within_reach(Post.objects.all(), actor), post_id, lock=lock)


def shown_post(viewer: Viewer, post_id: int) -> ShownPost:
    return show_post(find_post(viewer, post_id), viewer)


def posts_by(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownPost]:
    page = NEWEST.page(posts_for(viewer).filter(whole_for(viewer), author=author), after=after, limit=limit)
    return Page([show_post(post, viewer) for post in page.items], page.after)


def find_media(viewer: Viewer, media_id: UUID) -> Media:
    """A file follows the same rule as the text of its post."""
    posted = Exists(within_reach(Post.objects.filter(whole_for(viewer), pk=OuterRef("post")), viewer))
    if media := Media.objects.filter(posted | Q(post=None, owner=viewer.pk or 0), pk=media_id).first():
        return media
    raise NotFound("There is no such image.")
