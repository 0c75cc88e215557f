"""Fills in {{placeholders}}. In Markdown, what an author wrote stays text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from articles.selectors import is_article
from core.markdown import render_markdown
from core.text import UNSTORABLE, tidy_line, tidy_markdown
from moderation.automod.items import ItemFacts, PostFacts
from moderation.automod.language.searches import Match
from posts.content import Status

LONGEST = 10_000
PLACEHOLDER = re.compile(r"\{\{([^{}\n]{1,200})\}\}")
OF_AUTHOR = {"author": "name"} | {
    f"author_flair_{x}": f"flair_{x}" for x in ("text", "css_class", "template_id")
}

MARKUP = re.compile(
    r"""[\\`*~^\[\]<>|&#@] | (?<![^\W_])_ | _(?![^\W_]) | :(?=//) | (?<=[ru])/ | (?<=www)\.
    | ^[-+=!(/:] | (?<=\d)[.)](?!\S)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
# Each describes the text that comes before a placeholder.
IN_ADDRESS = re.compile(r"(?:\]\s?\(\s*(?:/|\w+://)[^)\n]*|(?:://|www\.)[^\s)]*)\Z")
AS_TARGET = re.compile(r"\](?:\s?\(|:)\s*<?\Z")
AS_NAME = re.compile(r"\b[ru]/\Z")
IN_QUOTE = re.compile(r"(?m)^ {0,3}(>(?!!)[> ]*).*\Z")
WORD_JOINER = "\u2060"


@dataclass
class Placeholders:
    facts: ItemFacts
    matches: Mapping[str, Match]

    def as_line(self, template: str, limit: int) -> str:
        return tidy_line(self._filled(template, lambda name, value, before: value[:limit]))[:limit].rstrip()

    def as_markdown(self, template: str, limit: int) -> str:
        """Escaped and on one line is safe anywhere. A neater form is taken if it makes the same elements."""
        probe = render_markdown(self._filled(template, lambda name, value, before: _marker(before)))
        code = " ".join(node.text() for node in LexborHTMLParser(probe).css("code"))

        def neatly(name: str, value: str, before: str) -> str:
            if _marker(before) in code:  # where backslashes would show
                return tidy_line(value).replace("`", "'") or " "
            return _as_text(name, value, before)

        safe = self._filled(template, lambda name, value, before: _as_text(name, tidy_line(value), before))
        safe, neat = safe[:limit], self._filled(template, neatly)[:limit]
        return neat if neat == safe or _elements(neat) == _elements(safe) else safe

    def value(self, name: str) -> str | None:
        facts = self.facts
        if name in OF_AUTHOR:
            return getattr(facts.author, OF_AUTHOR[name]) if facts.author else ""
        if name in ("url", "domain") and isinstance(facts, PostFacts):
            return facts.domain[0] if name == "domain" else facts.url or facts.permalink
        if name == "permalink":
            return facts.permalink
        if name == "match" or name.startswith("match-"):
            return self._match(name.removeprefix("match")[1:].lower())
        body = facts.item.body if is_article(facts.item) else "".join(facts.bodies[:1])
        is_of_hidden_post = facts.item is not facts.post and facts.post.status != Status.VISIBLE
        return {
            "body": body,
            "title": "" if is_of_hidden_post else facts.post.title,
            "kind": facts.kind,
            "subreddit": facts.subreddit.name,
        }.get(name)

    def _match(self, which: str) -> str | None:
        key, _dash, number = which.rpartition("-")
        if which in self.matches or not number.isdecimal():
            key, number = which, "1"
        match = self.matches.get(key := key or next(iter(self.matches), ""))
        if not (match and 0 < int(number) <= match.re.groups):
            return None
        return "…" if "body" in key and self._is_withheld(match[int(number)]) else match[int(number)] or ""

    def _is_withheld(self, words: str | None) -> bool:
        """Rules read the whole of a metered article, but what they write can be public."""
        item, post = self.facts.item, self.facts.post
        is_free = not words or any(words in text for text in (item.body, post.body, post.title))
        return not is_free and is_article(post) and post.article.metered

    def _filled(self, template: str, write: Callable[[str, str, str], str]) -> str:
        """`write` is given the name, the value and the end of the template before it."""
        parts, done, length = [], 0, 0
        template = UNSTORABLE.sub("", template[:LONGEST])
        for found in PLACEHOLDER.finditer(template):
            if length < LONGEST and (value := self.value(found[1])) is not None:
                parts += [template[done : found.start()], write(found[1], value, template[: found.start()])]
                done, length = found.end(), length + len(parts[-1])
        return tidy_markdown("".join([*parts, template[done:]]))[:LONGEST]


def _marker(before: str) -> str:
    return f"placeholder{len(before)}here"


def _as_text(name: str, value: str, before: str) -> str:
    before = before[-500:]
    if IN_ADDRESS.search(before):
        return quote(value[:LONGEST], safe="/:")
    if name == "permalink" or (AS_NAME.search(before) and re.fullmatch(r"[\w-]+", value)):
        return value
    if AS_TARGET.search(before):
        # A target ignores backslashes. Only `[words]({{url}})` is a moderator asking for the author's link.
        if name == "url":
            return quote(value, safe="/:?&=#%+@,;")
        value = WORD_JOINER + value
    lines = "\n".join(line.strip() for line in value[:LONGEST].split("\n"))
    quoted = IN_QUOTE.search(before)
    return MARKUP.sub(r"\\\g<0>", lines).replace("\n", f"\n{quoted[1] if quoted else ''}")


def _elements(markdown: str) -> list[tuple[str | None, str | None]]:
    nodes = LexborHTMLParser(render_markdown(markdown)).css("body :not(p, br)")
    return [(node.tag, node.attributes.get("href")) for node in nodes]
