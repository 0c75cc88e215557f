"""Tells a cache in front of the site to drop a page whose file has been replaced or deleted."""

from articles.events import PageReplaced
from core.caches.purging import send_purge
from posts.models import post_tag


def purge(events: list[PageReplaced]) -> None:
    """By its address too, since a CDN that reads the bucket itself is given no tags."""
    for event in events:
        send_purge(event.path, [post_tag(event.post_id)])
