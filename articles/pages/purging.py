"""Tells a cache in front of the site to drop a page whose file has been replaced or deleted."""

import httpx
from django.conf import settings

from articles.events import PageReplaced
from posts.models import post_tag

TIMEOUT = 5


def purge(events: list[PageReplaced]) -> None:
    for event in events:
        headers = {"Cache-Tag": post_tag(event.post_id), **settings.PURGE_HEADERS}
        try:
            answer = httpx.request(
                "PURGE", settings.PURGE_URL + event.path, headers=headers, timeout=TIMEOUT, trust_env=False
            )
        except httpx.TransportError as error:
            raise ConnectionError(f"The cache cannot be reached: {error}") from error
        if answer.is_server_error or answer.status_code == httpx.codes.TOO_MANY_REQUESTS:
            raise ConnectionError(f"The cache answered a purge with {answer.status_code}.")
        # Some caches say 404 of a page that they did not hold.
        if answer.status_code != httpx.codes.NOT_FOUND:
            answer.raise_for_status()
