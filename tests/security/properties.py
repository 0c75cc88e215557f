"""What has to hold for any input to each parser. They take text or bytes, so any fuzzer can drive them."""

import io
import re
from pathlib import Path

import orjson
from django.core.exceptions import ValidationError
from selectolax.lexbor import LexborHTMLParser

from articles.opening import opening_of, rest_of
from core.markdown import excerpt, links, plain_text, renderer
from core.markdown.budget import TooIntricate
from core.markdown.long_form import Picture, render_long_form
from core.markdown.plain import plain_paragraphs
from core.text import UNSTORABLE, tidy_markdown
from interop.archives import reader
from interop.archives.parsing import parse_piece
from interop.archives.rows import Row
from moderation.automod.language.compiler import compile_config
from moderation.automod.language.searches import OutOfTime, Searcher
from search import typed

TAGS = {*renderer.TAGS, "figure", "figcaption", "img"}
ATTRIBUTES = {
    "href",
    "title",
    "rel",
    "class",
    "align",
    "start",
    "id",
    "src",
    "width",
    "height",
    "alt",
    "loading",
}
OWN_PICTURE = "/media/own"


def is_inert(html):
    """As a browser's parser reads it."""
    assert not UNSTORABLE.search(html)
    for node in LexborHTMLParser(f"<body>{html}").css("body *"):
        given = node.attributes
        assert node.tag in TAGS
        assert given.keys() <= ATTRIBUTES
        assert (given.get("href") or "/").lower().startswith((*links.PREFIXES, "mailto:"))
        assert given.get("src", OWN_PICTURE) == OWN_PICTURE
        assert given.get("id", "h-").startswith("h-")
        assert all(name.startswith("md-") for name in (given.get("class") or "").split())


def markdown_is_inert(text):
    source = tidy_markdown(text)
    is_inert(html := renderer.render_markdown(source))
    assert bool(html) == bool(source)
    assert len(excerpt(html)) < 300
    if (plain := plain_paragraphs(source)) is not None:
        assert plain == renderer.parse_and_render(source)


def an_article_is_inert_and_divides(text):
    def find_picture(address):
        return Picture(OWN_PICTURE, 4, 3, '"><') if address == OWN_PICTURE else None

    try:
        article = render_long_form(tidy_markdown(text), find_picture)
    except TooIntricate:
        return
    html, opening = "".join(block.html for block in article.blocks), opening_of(article, metered=True)
    halves = opening.html, rest_of(html, opening.end)
    for part in (html, *halves):
        is_inert(part)
    assert "".join(map(plain_text, halves)).replace(" ", "") == plain_text(html).replace(" ", "")


def a_query_is_words_and_filters(text):
    query = typed.parse(text)
    for phrase in query.wanted + query.unwanted:
        assert phrase
        assert all(stem and not re.search(r"[\s'\"\\]", stem) for stem in phrase)
    assert all(one.field in typed.FIELDS.values() for one in query.filters)
    assert not UNSTORABLE.search("".join([*query.loose, *(one.value for one in query.filters)]))
    assert re.fullmatch(r"\w*", query.name, re.ASCII)


def a_config_runs_or_is_refused_at_a_line(text):
    text = UNSTORABLE.sub("", text)
    try:
        config = compile_config(text)
    except ValidationError as refusal:
        [message] = refusal.message_dict["config"]
        assert re.match(r"Rule \d+, line [1-9]\d*: \S", message)
        assert not UNSTORABLE.search(message)
        return
    assert not UNSTORABLE.search("".join(map(str, config.warnings)))
    for check in (check for rule in config.rules for group in rule.groups for check in group.searches):
        try:
            found = Searcher().find(check.search, sample := text[-24:])
        except OutOfTime:
            continue
        assert not found or found[0] in sample


def an_archive_gives_rows_that_can_be_stored(data, suffix=".json"):
    """Returns the rows, and whether damage was reported."""
    rows, damage = [], []
    try:
        pieces = list(reader.pieces_of(io.BytesIO(data), Path(f"dump{suffix}"), damage.append))
    except reader.Unreadable:
        return [], True
    for parsed in (parse_piece(piece, 0, ()) for piece in pieces):
        assert all(line >= 1 and reason for line, reason in parsed.skipped)
        for line in parsed.staged:
            *columns, stored = line.decode().removesuffix("\n").split("\t")
            assert len(columns) == 17
            assert re.fullmatch(r"(\\N|[\w.:+-])*", "".join(columns), re.ASCII)
            rows.append(row := Row(*orjson.loads(stored.replace("\\\\", "\\"))))
            assert all(0 < pk < 2**63 for pk in (row.id, row.post_id, row.parent_id or 1))
            assert 0 <= min(row.ups, row.downs) <= max(row.ups, row.downs) < 2**31
            assert not UNSTORABLE.search("".join(value for value in row if isinstance(value, str)))
            assert not row.url or re.match("(?i)https?:|/r/", row.url) or row.status != "visible"
    return rows, bool(damage)
