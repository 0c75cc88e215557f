"""Assembles the parser and sanitises what it makes."""

from html import escape

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from core.markdown import blocks, budget, links, spans
from core.markdown.plain import plain_paragraphs
from core.text import UNSTORABLE

# One long link definition used thousands of times would otherwise make megabytes of HTML.
MAX_LINK_TEXT_PER_CHARACTER = 10

TAGS = {
    *("p", "br", "hr", "blockquote", "pre", "ul", "ol", "li", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("a", "em", "strong", "del", "sup", "code", "span", "table", "thead", "tbody", "tr", "th", "td"),
}
ATTRIBUTES = {"a": {"href", "title"}, "ol": {"start"}, "th": {"align"}, "td": {"align"}, "code": {"class"}}


def new_sanitiser(**more: set[str]) -> nh3.Cleaner:
    """With any further tags, and their attributes."""
    return nh3.Cleaner(
        tags=TAGS | set(more),
        attributes=ATTRIBUTES | more,
        allowed_classes={"span": {spans.SPOILER_CLASS}, "blockquote": {spans.SPOILER_CLASS}},
        url_schemes=set(links.SCHEMES),
        link_rel=links.REL,
    )


def new_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "langPrefix": "md-code-language-", "maxNesting": 50})
    parser.use(blocks.plugin).use(spans.plugin).use(links.plugin).use(budget.plugin)
    parser.core.ruler.at("inline", _inlines)
    parser.core.ruler.push("reddit_tags", _reddit_tags)
    return parser


def _inlines(state: StateCore) -> None:
    """The stock rule, but it counts its tokens, and spares plain words the parser: most cells are those."""
    for token in state.tokens:
        if token.type == "inline":
            token.children = budget.CountedTokens(state.env["budget"])
            if links.END_OF_TEXT.search(token.content):
                state.md.inline.parse(token.content, state.md, state.env, token.children)
            elif token.content:
                token.children.append(Token("text", "", 0, content=token.content))


def _reddit_tags(state: StateCore) -> None:
    for token in state.tokens:
        if token.type in {"th_open", "td_open"} and (style := token.attrs.pop("style", None)):
            token.attrs["align"] = str(style).removeprefix("text-align:")
        leads_nowhere = False
        for child in token.children or ():
            if child.tag == "s":
                child.tag = "del"
            elif child.type == "link_open" and (leads_nowhere := not child.attrs["href"]):
                child.type, child.content = "text", "["
            elif child.type == "link_close" and leads_nowhere:
                child.type, child.content = "text", "]()"


_parser, _sanitiser = new_parser(), new_sanitiser()


def render_markdown(source: str) -> str:
    """It takes any text. One that is too intricate is shown whole, as it was typed."""
    try:
        return render_or_refuse(source)
    except budget.TooIntricate:
        return as_typed(source)


def render_or_refuse(source: str) -> str:
    """For a body whose writer is there to be told."""
    with budget.collector_paused(source):
        return plain_paragraphs(source) or parse_and_render(source)


def as_typed(source: str) -> str:
    return f"<pre>{escape(source)}</pre>"


def parse_and_render(source: str) -> str:
    tokens = _parser.parse(source)
    if has_runaway_links(tokens, source):
        return as_typed(source)
    # An entity such as `&#12;` can spell a character that the source may not hold.
    html = UNSTORABLE.sub("", _sanitiser.clean(_parser.renderer.render(tokens, _parser.options, {}))).strip()
    # A text of nothing but link definitions would otherwise vanish.
    return f"<p>{escape(source)}</p>" if source and not html else html


def has_runaway_links(tokens: list[Token], source: str) -> bool:
    children = (child for token in tokens for child in token.children or ())
    size = sum(len(str(value)) for child in children for value in child.attrs.values())
    return size > 10_000 + MAX_LINK_TEXT_PER_CHARACTER * len(source)
