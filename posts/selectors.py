from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db.models import Func, QuerySet, TextField
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from communities.models import Community, community_tag
from communities.selectors import community_named, with_standing
from communities.standing import IN_OPEN_COMMUNITY, standing_of
from core.caches.caching import Cache
from core.cursors import NEWEST, Page
from core.hooks import hooks
from core.markdown.excerpts import READ
from core.postgres.lookups import Lookup
from core.refusals import NotFound
from posts.attachments import ShownMedia, ShownOption, ShownPoll
from posts.content import BYLINE, FLAIR, Status, look_up
from posts.links import link_key, tidy_link
from posts.models import Media, MediaState, PollOption, Post, PostKind, post_tag
from posts.overlay import personalised
from posts.shown import ShownPost, show_post
from posts.visibility import C, is_whole, whole_for

POSTS: Cache[Post] = Cache("post", seconds=60)
ANNOUNCEMENTS: Cache[tuple[int, ...]] = Cache("announcements", seconds=60, shared=True)
WORN_FLAIR = {"worn_flair": look_up(FLAIR, "flair", output=ArrayField(TextField()))}
MEDIA_ROWS = Lookup(Media.objects.all)
WITH_FILES = (PostKind.IMAGE, PostKind.VIDEO)


def posts_to_show() -> QuerySet[Post]:
    """Ready for `show_post` once they have been through `with_attachments`."""
    return Post.objects.annotate(**BYLINE, **WORN_FLAIR)


def _headlines() -> QuerySet[Post]:
    opening = Func("body_html", template=f"left(%(expressions)s, {READ})", output_field=TextField())
    return posts_to_show().defer("body", "body_html").annotate(opening=opening)


POST_ROWS = Lookup(posts_to_show)
HEADLINE_ROWS = Lookup(_headlines)


def with_facts(rows: Iterable[C]) -> list[C]:
    """Posts or comments, with what higher apps add to them."""
    rows = list(rows)
    for add in hooks("ITEM_FACTS"):
        add(rows)
    return rows


def with_attachments(rows: Iterable[Post]) -> list[Post]:
    """One query for each kind that is among them."""
    posts = {post.pk: post for post in with_facts(rows)}
    if ids := [pk for pk, post in posts.items() if post.has_preview or post.kind in WITH_FILES]:
        for media in Media.objects.filter(post__in=ids).order_by("position"):
            posts[media.post_id or 0].shown_media += (ShownMedia.of(media),)
    if ids := [pk for pk, post in posts.items() if post.kind == PostKind.POLL]:
        for option in PollOption.objects.filter(poll__in=ids).select_related("poll"):
            post = posts[option.poll_id]
            earlier = post.shown_poll.options if post.shown_poll else ()
            shown = ShownOption(option.pk, option.text, option.votes)
            post.shown_poll = ShownPoll((*earlier, shown), option.poll.closes_at)
    if crossposts := [post for post in posts.values() if post.kind == PostKind.CROSSPOST]:
        # Whoever reads a crosspost sees the original as a visitor would.
        wanted = posts_to_show().filter(IN_OPEN_COMMUNITY, pk__in=[post.original_id for post in crossposts])
        originals = {post.pk: post for post in with_attachments(wanted)}
        for post in crossposts:
            post.public_original = originals.get(post.original_id or 0)
    return list(posts.values())


def post_numbered(post_id: int) -> Post:
    """Whoever may read it: the caller has to check that."""
    return POSTS.get(post_id, partial(_load, post_id, lock=False), tag=post_tag(post_id))


def find_post(viewer: Viewer, post_id: int, *, lock: bool = False) -> Post:
    """A post or its placeholder, with its community. Only a locked one is sure to be up to date."""
    post = _load(post_id, lock=True) if lock else post_numbered(post_id)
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


def announcements_of(community: Community) -> tuple[int, ...]:
    def load() -> tuple[int, ...]:
        pinned = Post.objects.filter(community=community, pin_slot__isnull=False)
        return tuple(pinned.order_by("pin_slot").values_list("pk", flat=True))

    return ANNOUNCEMENTS.get(community.pk, load, tag=community_tag(community.name))


def whole_posts(viewer: Viewer) -> QuerySet[Post]:
    standing = standing_of(viewer)
    return whole_for(posts_to_show(), standing).filter(standing.unblocked())


def profile_posts(author: User, viewer: Viewer) -> QuerySet[Post]:
    posts = whole_posts(viewer).filter(author=author)
    return posts.filter(nsfw=False) if standing_of(viewer).hides_nsfw and author.pk != viewer.pk else posts


def posts_by(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownPost]:
    page = NEWEST.page(profile_posts(author, viewer), after=after, limit=limit)
    return Page(as_shown_to(viewer, with_attachments(page.items)), page.after)


def earlier_posts_of(url: str, community: Community, viewer: Viewer) -> list[ShownPost]:
    """The latest few that link to the same page."""
    same = whole_posts(viewer).filter(community=community, link_key=link_key(tidy_link(url)))
    return as_shown_to(
        viewer, with_attachments(same.filter(status=Status.VISIBLE).order_by("-created_at")[:5])
    )


def find_media(viewer: Viewer, media_id: UUID) -> Media:
    """A file follows the same rule as the text of its post."""
    if media := MEDIA_ROWS.one(str(media_id)):
        if not media.post_id and media.owner_id == viewer.pk:
            return media
        with suppress(NotFound):
            if media.post_id and is_whole(find_post(viewer, media.post_id), standing_of(viewer)):
                return media
    raise NotFound(_("There is no such image or video."))


def find_file(viewer: Viewer, media_id: UUID, rendition: str) -> FieldFile:
    if (media := find_media(viewer, media_id)).state != MediaState.READY:
        raise NotFound(media.error or _("That video is still being processed."))
    file: FieldFile = getattr(media, rendition)
    return file or media.file  # an image need not have a preview


def unposted_uploads(owner: User, ids: Sequence[UUID]) -> list[ShownMedia]:
    found = Media.objects.filter(owner=owner, post=None).in_bulk(ids)
    return [ShownMedia.of(found[pk]) for pk in dict.fromkeys(ids) if pk in found]


def _load(post_id: int, *, lock: bool) -> Post:
    if post := POST_ROWS.one(post_id, lock=lock):
        return with_attachments([post])[0]
    raise _no_such_post()


def _no_such_post() -> NotFound:
    return NotFound(_("There is no such post."))
