"""The passage of a text that shows why it was found, as escaped HTML with the matches marked."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _
from markupsafe import Markup, escape
from selectolax.lexbor import LexborHTMLParser

from core.markdown import plain_text
from core.markdown.spans import SPOILER_CLASS
from search.words import Phrase, located_stems

LENGTH = 240
LONGEST_MATCH = 600
LEAD = 60  # before the first match
MOST_READ = 50_000  # characters in which a match is looked for
MOST_PHRASES, MOST_PLACES = 16, 600  # a query and a text can be made to match everywhere
NEAREST_SPACE = 20


class Span(NamedTuple):
    start: int
    end: int
    phrase: Phrase


def without_spoilers(rendered: str) -> str:
    """As plain words."""
    if SPOILER_CLASS in rendered:
        page = LexborHTMLParser(rendered)
        for spoiler in reversed(page.css(f".{SPOILER_CLASS}")):
            spoiler.replace_with(f" [{_('spoiler')}] ")
        rendered = page.html or ""
    return plain_text(rendered)


class Highlighter:
    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = [*dict.fromkeys(phrases)][:MOST_PHRASES]
        self.ending_with: defaultdict[str, list[Phrase]] = defaultdict(list)
        for phrase in self.phrases:
            self.ending_with[phrase[-1]].append(phrase)

    def whole(self, text: str) -> Markup:
        return _marked(text, self._spans(text))

    def passage(self, text: str) -> Markup:
        """The first of those that hold the most of the query's phrases, or else the opening."""
        first, last = self._densest(text[:MOST_READ])
        last = min(last, first + LONGEST_MATCH)
        start = max(0, min(first - LEAD, len(text) - LENGTH))
        if start and (space := text.find(" ", start, min(first, start + NEAREST_SPACE))) >= 0:
            start = space + 1
        end = max(last, start + LENGTH)
        if end < len(text) and (space := text.rfind(" ", max(last, end - NEAREST_SPACE), end + 1)) >= 0:
            end = space
        return Markup("").join(["…" * bool(start), self.whole(text[start:end]), "…" * (end < len(text))])

    def _densest(self, text: str) -> tuple[int, int]:
        near: deque[Span] = deque()
        held: Counter[Phrase] = Counter()
        most, best = 0, (0, 0)
        for span in self._spans(text):
            near.append(span)
            held[span.phrase] += 1
            while len(near) > 1 and span.end - near[0].start > LENGTH - LEAD:
                held[left := near.popleft().phrase] -= 1
                if not held[left]:
                    del held[left]
            if len(held) > most:
                most, best = len(held), (min(one.start for one in near), span.end)
            if most == len(self.phrases):
                break
        return best

    def _spans(self, text: str) -> Iterator[Span]:
        stems, edges = located_stems(text if self.phrases else "")
        for end in [place for place, stem in enumerate(stems, 1) if stem in self.ending_with][:MOST_PLACES]:
            for phrase in self.ending_with[stems[end - 1]]:
                if stems[max(0, start := end - len(phrase)) : end] == phrase:
                    yield Span(edges[2 * start], edges[2 * end - 1], phrase)


def _marked(text: str, spans: Iterable[Span]) -> Markup:
    merged: list[list[int]] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], span.end)
        else:
            merged.append([span.start, span.end])
    pieces, done = [], 0
    for start, end in merged:
        pieces += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
        done = end
    return Markup("".join([*pieces, escape(text[done:])]))
