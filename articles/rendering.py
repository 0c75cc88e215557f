"""From a draft's text to the HTML that readers get."""

import math
import re
from dataclasses import dataclass
from uuid import UUID

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from articles.drafts.images import UPLOAD, named_in
from articles.models import MOST_CHARACTERS, Article
from articles.opening import Opening, opening_of, rest_of
from core.markdown import plain_text
from core.markdown.budget import TooIntricate
from core.markdown.long_form import Picture, render_long_form, unrendered
from core.ratelimits import throttle
from core.text import checked, tidy_markdown, with_plain_line_ends
from posts.attachments import ShownMedia
from posts.authorship import throttle_if_long
from posts.models import Media, MediaKind

WORDS_A_MINUTE = 240
# static/js/writing/words.js counts the same way. Chinese and Japanese have no spaces to go by.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
WORD = regex.compile(rf"[{UNSPACED}]|[\p{{L}}\p{{N}}][^\s{UNSPACED}]*")
TARGET = re.compile(r"\]\([^()\n]*\)")
FIGURE = re.compile(rf'<figure><img src="{UPLOAD.pattern}')


RENDERED = ["body", "html", "opening_end", "words", "cover"]  # the fields of an article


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

    def put_into(self, article: Article) -> None:
        article.body, article.html, article.words = self.source, self.html, self.words
        article.opening_end, article.cover_id = self.opening.end, self.cover_id
        article.post.body, article.post.body_html = self.opening.source, self.opening.html


def render(body: str, *, writer_id: int, metered: bool, is_published: bool = False) -> Rendition:
    """What is published already cannot be refused."""
    source = tidy_markdown(body)
    own = Media.objects.filter(owner=writer_id, kind=MediaKind.IMAGE).in_bulk(named_in(source))
    used: dict[str, Media | None] = {}

    def find_picture(address: str) -> Picture | None:
        # A whole address is this site's if it names one of their uploads. Other sites have such paths too.
        if not (named := UPLOAD.search(address)) or (named.start() and UUID(named[1]) not in own):
            return None
        if not (media := used.setdefault(named[0].lower(), own.get(UUID(named[1])))):
            return None
        shown = ShownMedia.of(media)
        return Picture(
            shown.url if shown.animated else shown.preview_url, shown.width, shown.height, shown.alt
        )

    try:
        text = render_long_form(source, find_picture)
    except TooIntricate:
        if not is_published:
            raise
        text = unrendered(source)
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


def render_for_publishing(*, actor: User, body: str, metered: bool) -> Rendition:
    throttle_if_long(actor, body)
    rendition = render(body, writer_id=actor.pk, metered=metered)
    if not (rendition.images or plain_text(rendition.html)):
        reason = _("There is nothing in this draft to publish yet.")
    elif rendition.missing:
        reason = _("{address} is not an image that you have uploaded.").format(address=rendition.missing[0])
    elif metered and not rendition.rest:
        reason = _("Nothing follows the line <!--more-->, so nothing would be metered.")
    else:
        return rendition
    raise ValidationError({"body": reason})


def preview(*, actor: User, body: str) -> Rendition:
    """With the opening that it would have if it were metered."""
    checked(body := with_plain_line_ends(body), field="body", limit=MOST_CHARACTERS)
    throttle("edit", actor.pk)
    throttle_if_long(actor, body)
    return render(body, writer_id=actor.pk, metered=True)


def first_words(body: str, *, writer_id: int) -> str:
    return plain_text(render(body[:1000], writer_id=writer_id, metered=False, is_published=True).html)


def count_words(text: str) -> int:
    return sum(1 for _word in WORD.finditer(TARGET.sub("", text)))


def minutes_to_read(words: int) -> int:
    return max(math.ceil(words / WORDS_A_MINUTE), 1)
