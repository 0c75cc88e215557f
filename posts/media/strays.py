"""Stored files that no row names, as an upload leaves when its transaction fails or its process dies."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.utils import timezone

from core.events import publish
from posts.events import FilesDiscarded
from posts.models import Media, MediaKind

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=7)
WITNESS_WITHIN = timedelta(days=1)
TURN = 600  # seconds; each looks at one of the 256 folders of each kind
AT_ONCE = 1000
OURS = re.compile("[0-9a-f]{32}")


def forget_strays(number: int | None = None) -> None:
    number = int(time.time() / TURN) % 256 if number is None else number
    for kind in MediaKind.values:
        if strays := list(_strays_in(f"{kind}s/{number:02x}")):
            logger.warning("Deleting files that no upload names: %s", ", ".join(strays))
            publish(FilesDiscarded(strays))


def _strays_in(folder: str) -> Iterator[str]:
    names, long_ago = [], timezone.now() - KEPT_FOR
    with suppress(FileNotFoundError):
        names = [name for name in default_storage.listdir(folder)[1] if OURS.match(name)]
    for start in range(0, len(names), AT_ONCE):
        stored = {f"{folder}/{name}": UUID(name[:32]) for name in names[start : start + AT_ONCE]}
        named = {
            name for media in Media.objects.filter(pk__in=stored.values()) for name in media.stored_names
        }
        for name in stored.keys() - named:
            with suppress(FileNotFoundError):
                written_at = default_storage.get_modified_time(name)
                if written_at < long_ago and _was_in_use(written_at):
                    yield name


def _was_in_use(moment: datetime) -> bool:
    """Whether this database was the site's then. To one that is connected by mistake, any file is a stray."""
    return Media.objects.filter(created_at__range=(moment, moment + WITNESS_WITHIN)).exists()
