"""Tells the CDN to drop the pages that bear a tag. The outbox repeats each purge until the CDN agrees."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

import httpx
from django.conf import settings
from django.utils import timezone

from core.events import Event, publish

TIMEOUT = 5
TAGS_AT_ONCE = 100
# A page that was being drawn as its tag ended can reach the CDN after the purge.
AGAIN_AFTER = timedelta(seconds=5)


@dataclass(frozen=True)
class PurgeWanted(Event):
    tags: list[str]
    is_repeat: bool = False


def purge_tags(events: list[PurgeWanted]) -> None:
    tags = sorted({tag for event in events for tag in event.tags})
    for start in range(0, len(tags), TAGS_AT_ONCE):
        send_purge("/", tags[start : start + TAGS_AT_ONCE])
    if first_time := sorted({tag for event in events if not event.is_repeat for tag in event.tags}):
        publish(PurgeWanted(first_time, is_repeat=True), due_at=timezone.now() + AGAIN_AFTER)


def send_purge(path: str, tags: Iterable[str]) -> None:
    if not settings.PURGE_URL:  # the event is from when there was a CDN
        return
    headers = {"Cache-Tag": ",".join(tags), **settings.PURGE_HEADERS}
    try:
        answer = httpx.request(
            "PURGE", settings.PURGE_URL + path, headers=headers, timeout=TIMEOUT, trust_env=False
        )
    except httpx.TransportError as error:
        raise ConnectionError(f"The cache cannot be reached: {error}") from error
    if answer.is_server_error or answer.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise ConnectionError(f"The cache answered a purge with {answer.status_code}.")
    # Some caches say 404 of a page that they did not hold.
    if answer.status_code != httpx.codes.NOT_FOUND:
        answer.raise_for_status()
