"""The title and picture of a link's page, fetched by a worker. A link that gives none stays a plain link."""

import logging
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.utils.text import Truncator
from selectolax.lexbor import LexborHTMLParser

from core.fetching import Fetched, NotFetched, fetch
from core.images import CleanImage, clean_image
from core.text import tidy_line
from posts.changes import announce_change
from posts.content import Status
from posts.events import LinkPosted
from posts.models import Media, Post
from posts.uploads import store_renditions

logger = logging.getLogger(__name__)

IMAGES = {"image/": 10 * 2**20}
PAGES = {"text/html": 2**20, "application/xhtml+xml": 2**20}
MAX_TAGS = 20_000  # parsing takes time in the square of their nesting


def fetch_previews(events: list[LinkPosted]) -> None:
    waiting = Post.objects.filter(pk__in=[event.post_id for event in events], has_preview=False)
    for post in waiting.exclude(url="") if settings.LINK_PREVIEWS_ON else ():
        try:
            keep_preview(post.pk, *_preview(post.url))
        except NotFetched as reason:
            logger.info("No preview for %s: %s", post.thing_id, reason)


def keep_preview(post_id: int, title: str, image: CleanImage | None) -> None:
    post = Post.objects.select_for_update(no_key=True).get(pk=post_id)
    if post.status == Status.DELETED or not (title or image):
        return
    post.has_preview, post.link_title = True, Truncator(title).chars(200)
    post.save(update_fields=["has_preview", "link_title"])
    if image and post.author:
        # As a file of the post, it is as private as the post and is deleted with it.
        store_renditions(media := Media(owner=post.author, post=post), image)
        media.file = media.preview.name
        media.save()
    announce_change(post)


def _preview(url: str) -> tuple[str, CleanImage | None]:
    page = fetch(url, limits=PAGES | IMAGES)
    if page.content_type.startswith("image/"):
        return "", _image(page)
    document = _parsed(page)
    tags = {
        (tag.attributes.get("property") or tag.attributes.get("name") or "").lower(): content
        for tag in reversed(document.css("meta"))
        if (content := tidy_line(tag.attributes.get("content") or ""))
    }
    heading = document.css_first("title")
    title = tags.get("og:title") or tags.get("twitter:title") or tidy_line(heading.text() if heading else "")
    if address := tags.get("og:image") or tags.get("twitter:image"):
        with suppress(NotFetched):
            return title, _image(fetch(address, base=page.url, limits=IMAGES))
    return title, None


def _parsed(page: Fetched) -> LexborHTMLParser:
    opening = b"<".join(page.content.split(b"<", MAX_TAGS)[:MAX_TAGS])
    with suppress(LookupError, ValueError):
        return LexborHTMLParser(opening.decode(page.charset or "unstated", "replace"))
    return LexborHTMLParser(opening, encoding=True)


def _image(file: Fetched) -> CleanImage | None:
    with suppress(ValidationError):
        return clean_image(ContentFile(file.content))
    return None
