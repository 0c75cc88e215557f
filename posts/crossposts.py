"""A crosspost is a post of its own that shows another, for as long as everyone may see that one."""

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Viewer
from communities.models import OPEN_TO_READ, Community
from core.api.idempotency import forget_answer
from core.caches.invalidation import invalidate
from core.events import publish
from core.ids import Kind, ThingId
from core.postgres import sql
from core.refusals import NotAllowed
from posts.content import Status
from posts.events import CrosspostsChanged
from posts.models import Post, PostKind, post_tag
from posts.selectors import find_post


def find_original(viewer: Viewer, thing_id: ThingId, *, lock: bool = False) -> Post:
    """Crossposting a crosspost shares its original."""
    if thing_id.kind != Kind.POST:
        raise ValidationError({"crosspost_of": _("Only a post can be crossposted.")})
    post = _shareable(find_post(viewer, thing_id.pk))
    return _shareable(find_post(viewer, post.original_id or post.pk, lock=lock))


def share(original: Post, crosspost: Post) -> None:
    """Make an unsaved post a crosspost of a locked one."""
    point_at(original, crosspost)
    Post.objects.filter(pk=original.pk, original=None).update(original=original)


def point_at(original: Post, crosspost: Post) -> None:
    """As much of `share` as writes nothing."""
    if original.community_id == crosspost.community_id:
        raise ValidationError({"crosspost_of": _("That post is already in this community.")})
    crosspost.kind, crosspost.original_id = PostKind.CROSSPOST, original.pk
    crosspost.borrows_title = crosspost.title == original.title
    crosspost.nsfw |= original.nsfw
    crosspost.spoiler |= original.spoiler


def update_crossposts(originals: QuerySet[Post]) -> None:
    """A title that was copied goes and returns with the original."""
    shared = originals.filter(original=F("pk")).select_related("community").order_by("pk")
    for original in shared.only("title", "status", "nsfw", "spoiler", "community__access"):
        copies = Post.objects.filter(original=original, kind=PostKind.CROSSPOST).exclude(
            status=Status.DELETED
        )
        is_public = original.status == Status.VISIBLE and original.community.access in OPEN_TO_READ
        copies.filter(borrows_title=True).update(title=original.title if is_public else _("[unavailable]"))
        for mark in ("nsfw", "spoiler"):
            if getattr(original, mark):
                copies.filter(~Q(**{mark: True})).update(**{mark: True})
        authors = dict(copies.values_list("pk", "author"))
        invalidate(*map(post_tag, authors))
        if authors and original.status == Status.DELETED:
            publish(CrosspostsChanged(list(authors)))
            for pk, author_id in authors.items():
                forget_answer(caller=author_id or 0, created=post_tag(pk))


def follow_community(community: Community) -> None:
    sql.lock_for_many_posts()
    update_crossposts(Post.objects.filter(community=community))


def _shareable(post: Post) -> Post:
    if post.community.access not in OPEN_TO_READ:
        raise NotAllowed(_("A post in a private community cannot be crossposted."))
    if post.status != Status.VISIBLE:
        message = _("That has been {status}, so it cannot be crossposted.")
        raise NotAllowed(message.format(status=post.get_status_display()))
    return post
