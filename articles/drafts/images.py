"""An image in a draft is an upload of its writer's, named by its address."""

import re
from collections.abc import Iterable, Iterator
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from articles.drafts.selectors import text_of
from articles.models import Draft, DraftImage
from posts.models import Media, MediaKind, Post

UPLOAD = re.compile(r"/media/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})", re.IGNORECASE)


def named_in(text: str) -> set[UUID]:
    return set(map(UUID, UPLOAD.findall(text)))


def attach_images(post: Post, images: Iterable[Media]) -> None:
    """A file follows its post, and so can be in only one. Those that it no longer shows are private again."""
    wanted = {media.pk for media in images}
    files = list(Media.objects.filter(pk__in=wanted).order_by("pk").select_for_update())
    if unfit := wanted - {media.pk for media in files if media.post_id in (None, post.pk)}:
        message = _("The image /media/{id} is already in another post. Upload it again for this one.")
        raise ValidationError({"body": message.format(id=min(unfit))})
    post.media.exclude(pk__in=wanted).update(post=None)
    Media.objects.filter(pk__in=wanted).update(post=post)


def without_those_in_drafts(unposted: QuerySet[Media]) -> QuerySet[Media]:
    """An upload is looked for once, when it is about to be forgotten, so that saves need not read for any."""
    unclaimed = unposted.exclude(pk__in=DraftImage.objects.values("media"))
    waiting = set(unclaimed.filter(kind=MediaKind.IMAGE).values_list("owner", "pk"))
    for draft in Draft.objects.filter(owner__in={owner for owner, _pk in waiting}).iterator():
        found = {pk for text in _ever_in(draft) for pk in named_in(text) if (draft.owner_id, pk) in waiting}
        DraftImage.objects.bulk_create(
            (DraftImage(draft=draft, media_id=pk) for pk in found), ignore_conflicts=True
        )
    return unclaimed


def _ever_in(draft: Draft) -> Iterator[str]:
    yield text_of(draft).body
    for changes, copy in draft.versions.values_list("changes", "copy").iterator(100):
        yield bytes(copy or b"").decode() + bytes(changes).decode()
