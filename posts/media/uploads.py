"""Images and videos, from their upload until they are in a post or discarded."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from communities.restrictions import require_unbanned
from core.events import publish
from core.hooks import hooks
from core.media import videos
from core.media.images import CleanImage, clean_image
from core.ratelimits import throttle
from core.refusals import NotFound
from core.text import checked, tidy_line
from posts.changes import announce_change
from posts.events import FilesDiscarded
from posts.models import Media, MediaKind, MediaState, Post, PostKind
from posts.selectors import find_post

MAX_GALLERY = 20
MAX_ALT = 1000
UNPOSTED_FOR = timedelta(days=7)


def upload(*, actor: User, file: "File[Any]", alt: str = "") -> Media:
    """An image is ready at once. A video is stored as it came, for `posts.media.conversion`."""
    media = Media(owner=actor, alt=_checked_alt(alt))
    throttle("upload", actor.pk)
    if videos.is_video(file):
        videos.check_size(file)
        media.kind, media.state = MediaKind.VIDEO, MediaState.PROCESSING
        media.file.save(f"{media.stem}-source", file, save=False)
    else:
        image = clean_image(file)
        media.file.save(f"{media.stem}.{image.extension}", ContentFile(image.data), save=False)
        store_renditions(media, image)
    media.save()
    return media


def store_renditions(media: Media, image: CleanImage) -> None:
    media.width, media.height, media.animated = image.width, image.height, image.animated
    media.preview.save(f"{media.stem}-preview.webp", ContentFile(image.preview), save=False)
    media.thumbnail.save(f"{media.stem}-thumbnail.webp", ContentFile(image.thumbnail), save=False)


@transaction.atomic
def describe(*, actor: User, media_id: UUID, alt: str) -> None:
    own, alt = Media.objects.filter(pk=media_id, owner=actor), _checked_alt(alt)
    if not (media := lock_with_post(own)):
        raise NotFound(_("You have no such upload."))
    if media.post_id:  # it is then an edit of that post
        require_unbanned(actor, find_post(actor, media.post_id).community_id)
    if media.alt != alt:
        throttle("edit", actor.pk)
        own.update(alt=alt)
        if media.post:
            announce_change(media.post)


def lock_with_post(one: QuerySet[Media]) -> Media | None:
    """Its post first, as whoever deletes the post does."""
    list(Post.objects.filter(pk__in=one.values("post")).select_for_update(no_key=True).values("pk"))
    return one.select_for_update(no_key=True).first()


def check_count(count: int) -> None:
    if count > MAX_GALLERY:
        raise ValidationError(_("A gallery can have up to {most} images.").format(most=MAX_GALLERY))


def claim(actor: User, ids: Sequence[UUID]) -> list[Media]:
    """Lock the uploads for a new post, in their order."""
    check_count(len(ids))
    found = Media.objects.filter(owner=actor, post=None).order_by("pk").select_for_update().in_bulk(ids)
    if len(found) != len(ids):
        raise ValidationError(_("That is not an upload of yours, or it is already in a post."))
    if len(ids) > 1 and any(media.kind == MediaKind.VIDEO for media in found.values()):
        raise ValidationError(_("A video has to be the only file in its post."))
    if failed := [media.error for media in found.values() if media.state == MediaState.FAILED]:
        raise ValidationError(failed)
    return [found[pk] for pk in ids]


def kind_of_post(uploads: Sequence[Media]) -> PostKind:
    return PostKind.VIDEO if uploads[0].kind == MediaKind.VIDEO else PostKind.IMAGE


def attach(post: Post, uploads: Sequence[Media]) -> None:
    for position, media in enumerate(uploads):
        media.post, media.position = post, position
    Media.objects.bulk_update(uploads, ["post", "position"])


@transaction.atomic
def discard(uploads: QuerySet[Media]) -> None:
    doomed = list(uploads.order_by("pk").select_for_update())
    if doomed:
        Media.objects.filter(pk__in=[media.pk for media in doomed]).delete()
        publish(FilesDiscarded([name for media in doomed for name in media.stored_names]))


def forget_unposted() -> None:
    unposted = Media.objects.filter(post=None, created_at__lt=timezone.now() - UNPOSTED_FOR)
    for without_kept in hooks("UPLOAD_KEEPERS"):
        unposted = without_kept(unposted)
    discard(unposted)


def _checked_alt(typed: str) -> str:
    return checked(tidy_line(typed), field="alt", limit=MAX_ALT)
