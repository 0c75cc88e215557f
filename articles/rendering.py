"""From a draft's text to the HTML that readers get."""

import math
import re
from dataclasses import dataclass
from uuid import UUID

import regex

from accounts.models import User
from articles.drafts.images import UPLOAD, named_in
from articles.models import MOST_CHARACTERS
from articles.opening import Opening, opening_of, rest_of
from core.markdown import plain_text
from core.markdown.long_form import Picture, render_long_form
from core.ratelimits import throttle
from core.text import checked, tidy_markdown
from posts.attachments import ShownMedia
from posts.models import Media, MediaKind, Post

WORDS_A_MINUTE = 240
# static/js/writing/words.js counts the same way. Chinese and Japanese have no spaces to go by.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
WORD = regex.compile(rf"[{UNSPACED}]|[\p{{L}}\p{{N}}][^\s{UNSPACED}]*")
TARGET = re.compile(r"\]\([^()\n]*\)")
FIGURE = re.compile(rf'<figure><img src="{UPLOAD.pattern}')


@dataclass(frozen=True)
class Rendition:
    source: str
    html: str
    opening: Opening
    words: int
    images: list[Media]
    missing: list[str]  # the addresses of images that look like uploads, and are none of the writer's
    cover_id: UUID | None

    @property
    def rest(self) -> str:
        return rest_of(self.html, self.opening.end)


def render(body: str, *, writer_id: int, metered: bool) -> Rendition:
    source = tidy_markdown(body)
    own = Media.objects.filter(owner=writer_id, kind=MediaKind.IMAGE).in_bulk(named_in(source))
    used: dict[str, Media | None] = {}

    def find_picture(address: str) -> Picture | None:
        if not (named := UPLOAD.search(address)):
            return None
        if not (media := used.setdefault(named[0].lower(), own.get(UUID(named[1])))):
            return None
        shown = ShownMedia.of(media)
        return Picture(
            shown.url if shown.animated else shown.preview_url, shown.width, shown.height, shown.alt
        )

    text = render_long_form(source, find_picture)
    html, opening = "".join(block.html for block in text.blocks), opening_of(text, metered=metered)
    cover = FIGURE.search(opening.html if metered else html)
    return Rendition(
        source=source,
        html=html,
        opening=opening,
        words=count_words(plain_text(html)),
        images=[media for media in used.values() if media],
        missing=[address for address, media in used.items() if not media],
        cover_id=UUID(cover[1]) if cover else None,
    )


def preview(*, actor: User, body: str) -> Rendition:
    """With the opening that it would have if it were metered."""
    checked(body := body.replace("\r\n", "\n"), field="body", limit=MOST_CHARACTERS)
    throttle("edit", actor.pk)
    throttle_long(actor, body)
    return render(body, writer_id=actor.pk, metered=True)


def throttle_long(actor: User, body: str) -> None:
    if len(body) > Post.body_limit:
        throttle("long_page", actor.pk)  # rendering one can take seconds


def count_words(text: str) -> int:
    return sum(1 for _ in WORD.finditer(TARGET.sub("", text)))


def minutes_to_read(words: int) -> int:
    return max(math.ceil(words / WORDS_A_MINUTE), 1)
