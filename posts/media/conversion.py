"""A worker's turn at the videos that are waiting.

The upload's row is the job, held by a lease. An event would keep a transaction open for the whole
conversion, and so stop PostgreSQL from clearing out the tables that votes churn through.
"""

import logging
import tempfile
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.events import publish
from core.media import videos
from core.media.images import clean_image
from core.outages import is_outage
from posts.changes import announce_change
from posts.events import FilesDiscarded
from posts.media.uploads import lock_with_post, store_renditions
from posts.models import Media, MediaState

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=6 * videos.HEARTBEAT)
MAX_ATTEMPTS = 3
RESULTS = ["state", "error", "file", "preview", "thumbnail", "width", "height", "duration"]


class Superseded(Exception):
    """The upload has been deleted, or another worker has taken it over."""


def convert_next() -> bool:
    """False if no video is waiting."""
    if not (media := _take()):
        return False
    source = str(media.file.name)
    try:
        _convert(media)
    except ValidationError as error:
        media.state, media.error, media.file = MediaState.FAILED, " ".join(error.messages), ""
    except (OSError, Superseded) as error:
        logger.warning("Video %s was not converted: %r", media.pk, error)
        if is_outage(error):  # no fault of the video's, so it is not counted
            _still_ours(media).update(attempts=F("attempts") - 1)
        return True
    _finish(media, source)
    return True


@transaction.atomic
def _take() -> Media | None:
    waiting = Media.objects.filter(state=MediaState.PROCESSING, leased_until__lte=timezone.now())
    if media := waiting.select_for_update(skip_locked=True).order_by("leased_until").first():
        _still_ours(media).update(attempts=F("attempts") + 1, leased_until=timezone.now() + LEASE)
        media.attempts += 1
    return media


def _convert(media: Media) -> None:
    if media.attempts > MAX_ATTEMPTS:
        raise ValidationError(_("This video could not be converted. Export it again as an MP4, and retry."))
    with tempfile.TemporaryDirectory(prefix="upthread-video-") as folder:
        converted = videos.convert(media.file, Path(folder), heartbeat=partial(_renew, media))
        with converted.video.open("rb") as video, converted.poster.open("rb") as poster:
            store_renditions(media, clean_image(File(poster)))
            media.file.save(f"{media.stem}.mp4", File(video), save=False)
    media.state, media.duration = MediaState.READY, converted.seconds


def _renew(media: Media) -> None:
    if not _still_ours(media).update(leased_until=timezone.now() + LEASE):
        raise Superseded


@transaction.atomic
def _finish(media: Media, source: str) -> None:
    if not (current := lock_with_post(_still_ours(media))):
        publish(FilesDiscarded(media.stored_names))
        return
    media.save(update_fields=RESULTS)
    publish(FilesDiscarded([source]))
    if current.post:
        announce_change(current.post)


def _still_ours(media: Media) -> QuerySet[Media]:
    return Media.objects.filter(pk=media.pk, attempts=media.attempts)
