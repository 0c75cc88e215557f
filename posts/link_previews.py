"""The title and picture of a link's page, fetched by a worker. A link that gives none stays a plain link."""

import logging
import re
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.utils.text import Truncator
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from core.fetching import Fetched, NotFetched, fetch
from core.media.images import CleanImage, clean_image
from core.text import tidy_line
from posts.changes import announce_change
from posts.content import Status
from posts.events import LinkPosted
from posts.media.uploads import store_renditions
from posts.models import Media, Post

logger = logging.getLogger(__name__)

IMAGES = {"image/": 10 * 2**20}
PAGES = {"text/html": 2**20, "application/xhtml+xml": 2**20}
# The parser is given only these, since a whole page can be made to take it minutes.
TAGS = re.compile(
    r"""<meta\s(?:[^"'<>]{1,100}+|"[^"]{0,1000}+"|'[^']{0,1000}+'){1,16}+>|<title[^<>]{0,100}+>[^<]{0,1000}+</title>""",
    re.IGNORECASE | re.ASCII,
)
WANTED = re.compile(r"<title|(?:og|twitter):(?:title|image)", re.IGNORECASE)
MAX_PARSED = 20_000  # characters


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
    if image and post.author and not post.author.is_erased:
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
    _encoding, text = html_to_unicode(page.content_type, page.content)
    return LexborHTMLParser("".join(filter(WANTED.search, TAGS.findall(text)))[:MAX_PARSED])


def _image(file: Fetched) -> CleanImage | None:
    with suppress(ValidationError):
        return clean_image(ContentFile(file.content))
    return None
