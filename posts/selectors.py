from collections.abc import Iterable
from functools import partial
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User, Viewer
from communities.selectors import community_named, with_standing
from communities.standing import standing_of
from core.caching import Cache
from core.cursors import NEWEST, Page
from core.lookups import Lookup
from core.refusals import NotFound
from posts.content import NAMES
from posts.models import Image, Media, Post, PostKind, post_tag
from posts.overlay import personalised
from posts.shown import ShownPost, show_post
from posts.visibility import whole_for

POSTS: Cache[Post] = Cache("post", seconds=60)


def posts_to_show() -> QuerySet[Post]:
    """Ready for `show_post` once they have been through `with_images`."""
    return Post.objects.annotate(**NAMES)


POST_ROWS = Lookup(posts_to_show)
HEADLINE_ROWS = Lookup(lambda: posts_to_show().defer("body", "body_html"))


def with_images(rows: Iterable[Post]) -> list[Post]:
    posts = {post.pk: post for post in rows}
    if ids := [pk for pk, post in posts.items() if post.kind == PostKind.IMAGE]:
        for media in Media.objects.filter(post__in=ids):
            post = posts[media.post_id or 0]
            post.images += (Image(media.pk, media.url, media.thumbnail_url, media.width, media.height),)
    return list(posts.values())


def find_post(viewer: Viewer, post_id: int, *, lock: bool = False) -> Post:
    """A post or its placeholder, with its community. Only a locked one is sure to be up to date."""
    load = partial(_load, post_id, lock=lock)
    post = load() if lock else POSTS.get(post_id, load, tag=post_tag(post_id))
    community, standing = community_named(post.community_name), standing_of(viewer)
    if not standing.can_read(community):
        raise _no_such_post()
    post.community = with_standing(community, standing)
    return post


def shown_post(viewer: Viewer, post_id: int) -> ShownPost:
    return as_shown_to(viewer, [find_post(viewer, post_id)])[0]


def as_shown_to(viewer: Viewer, posts: Iterable[Post]) -> list[ShownPost]:
    standing = standing_of(viewer)
    return personalised([show_post(post, standing) for post in posts], standing)


def posts_by(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownPost]:
    posts = whole_for(posts_to_show().filter(author=author), standing_of(viewer))
    page = NEWEST.page(posts, after=after, limit=limit)
    return Page(as_shown_to(viewer, with_images(page.items)), page.after)


def find_media(viewer: Viewer, media_id: UUID) -> Media:
    """A file follows the same rule as the text of its post."""
    posted = Exists(whole_for(Post.objects.filter(pk=OuterRef("post")), standing_of(viewer)))
    if media := Media.objects.filter(posted | Q(post=None, owner=viewer.pk or 0), pk=media_id).first():
        return media
    raise NotFound("There is no such image.")


def _load(post_id: int, *, lock: bool) -> Post:
    if post := POST_ROWS.one(post_id, lock=lock):
        return with_images([post])[0]
    raise _no_such_post()


def _no_such_post() -> NotFound:
    return NotFound("There is no such post.")
