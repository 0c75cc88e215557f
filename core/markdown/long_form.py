"""The same Markdown for a long piece: it also has images, headings to link to, and a mark for "more"."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from django.utils.text import slugify
from markdown_it import rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from core.markdown import links
from core.markdown.budget import collector_paused
from core.markdown.renderer import as_typed, has_runaway_links, new_parser, new_sanitiser
from core.text import UNSTORABLE

MORE = re.compile(r"<!--\s*more\s*-->\s*", re.IGNORECASE)
ANCHOR_PREFIX = "h-"  # so that no heading takes an id of the page around it


class Picture(NamedTuple):
    address: str
    width: int
    height: int
    alt: str


class Block(NamedTuple):
    source: str
    html: str


class LongForm(NamedTuple):
    blocks: list[Block]
    before_mark: int | None  # how many of them


def render_long_form(source: str, find_picture: Callable[[str], Picture | None]) -> LongForm:
    """An image whose address `find_picture` does not know becomes a link. Raises `TooIntricate`."""
    with collector_paused(source):
        return _render(source, find_picture)


def unrendered(source: str) -> LongForm:
    return LongForm([Block(source, f"{as_typed(source)}\n")], 0 if MORE.search(source) else None)


def _render(source: str, find_picture: Callable[[str], Picture | None]) -> LongForm:
    tokens, lines = _parser.parse(source), source.split("\n")
    if has_runaway_links(tokens, source):
        return unrendered(source)
    _place_headings(tokens)
    blocks: list[Block] = []
    marks: list[int] = []
    env = {"find_picture": find_picture}
    for group in _top_level(tokens):
        # One that is inside a list or a quote stands for the place before that.
        marks += [len(blocks) for token in group if token.type == "more"]
        if group[0].type == "more":
            continue
        html = _figure(group, env) or _parser.renderer.render(group, _parser.options, env)
        first, end = group[0].map or (0, 0)
        blocks.append(Block("\n".join(lines[first:end]).rstrip(), UNSTORABLE.sub("", _sanitiser.clean(html))))
    return LongForm(blocks, min(marks, default=None))


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[start:end]
            start = end


def _place_headings(tokens: list[Token]) -> None:
    """The page's title is its only `h1`, so the highest level that is used becomes `h2`."""
    places = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
    shift, seen = 2 - min((int(tokens[place].tag[1]) for place in places), default=2), Counter[str]()
    for opening, words, closing in (tokens[place : place + 3] for place in places):
        opening.tag = closing.tag = f"h{min(int(opening.tag[1]) + shift, 6)}"
        seen[name := slugify(words.content[:100], allow_unicode=True)] += 1
        opening.attrs["id"] = f"{ANCHOR_PREFIX}{name}{f'-{seen[name]}' if seen[name] > 1 else ''}"


def _figure(group: list[Token], env: dict[str, Any]) -> str:
    """An image that is a paragraph of its own. Its title is the caption."""
    inside = (group[1].children or []) if group[0].type == "paragraph_open" else []
    if len(inside) != 1 or inside[0].type != "image" or not env["find_picture"](inside[0].attrs["src"]):
        return ""
    title = str(inside[0].attrs.get("title", ""))
    caption = f"<figcaption>{escape(title)}</figcaption>" if title else ""
    return f"<figure>{_draw_image(_parser.renderer, inside, 0, _parser.options, env)}{caption}</figure>\n"


def _draw_image(renderer: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    address = str(tokens[place].attrs["src"])
    alt = renderer.renderInlineAsText(tokens[place].children, options, env)
    if not (picture := env["find_picture"](address)):
        return f'<a href="{escape(address)}">{escape(alt or address)}</a>'
    size = f'width="{picture.width}" height="{picture.height}"'
    return f'<img src="{escape(picture.address)}" {size} alt="{escape(alt or picture.alt)}" loading="lazy">'


def _image(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("![", state.pos, state.posMax):
        return False
    return links.opens_a_label(state, state.pos + 1) and rules_inline.image(state, silent)


def _more(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    if state.is_code_block(line) or not MORE.fullmatch(state.src, start, state.eMarks[line]):
        return False
    if not silent:
        state.push("more", "", 0).hidden = True
        state.line = line + 1
    return True


_parser = new_parser()
_parser.inline.ruler.at("image", _image)
_parser.block.ruler.before("table", "more", _more, {"alt": ["paragraph", "reference", "blockquote", "list"]})
_parser.add_render_rule("image", _draw_image)
_sanitiser = new_sanitiser(
    figure=set(),
    figcaption=set(),
    img={"src", "width", "height", "alt", "loading"},
    **{f"h{level}": {"id"} for level in range(2, 7)},
)
