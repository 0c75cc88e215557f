"""Looking for a list of values in a text, within a limit of time."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

import regex

from moderation.automod.language import regex_trees

SECONDS_FOR_AN_ITEM = 2.0

LETTER = r"[\p{L}\p{N}_]"  # `regex` would count combining marks as well
OTHER = r"[^\p{L}\p{N}_]"
EDGE = rf"(?!(?<={LETTER}){LETTER})"
METHODS = {
    "includes-word": (EDGE, EDGE),
    "includes": ("", ""),
    "full-exact": (r"\A", r"\Z"),
    "full-text": (rf"\A{OTHER}*", rf"{OTHER}*\Z"),
    "starts-with": (r"\A", ""),
    "ends-with": ("", r"\Z"),
}
SUBDOMAINS = "domain"
WRAPPERS = {**METHODS, SUBDOMAINS: (r"(?<![^.])", r"\Z")}
WHOLE_WORDS = ("includes-word", "full-exact", "full-text", SUBDOMAINS)
WORD = re.compile(r"\w+")
STEM = 4  # characters
# What makes one value depend on another: a reference to a group, or a flag that runs on.
ENTANGLED = re.compile(r"\\[1-9g]|\(\?(?:P=|\(|(?![imsu]+\))[\w-]+\))|\(\*")

Match = regex.Match[str]


class OutOfTime(Exception):
    pass


def fold(text: str) -> str:
    """Equal for any two texts that `regex` takes as equal but for case."""
    return text.replace("İ", "i").replace("ı", "i").casefold()


class Text:
    """Prepared once for all the searches of it."""

    def __init__(self, whole: str) -> None:
        self.whole, self.folded = whole, (folded := fold(whole))
        self.words = frozenset(WORD.findall(folded))
        self.stems = {folded[start : start + STEM] for start in range(len(folded))}


class Pattern:
    """Compiled when it is first needed, which for most is never."""

    def __init__(self, source: str, flags: int) -> None:
        self.source, self.flags = source, flags

    @cached_property
    def compiled(self) -> regex.Pattern[str]:
        try:
            return regex.compile(self.source, self.flags, cache_pattern=False)
        finally:
            regex.purge()  # it notes the text of every pattern, cached or not


class Search:
    """The values, as alternatives in one group, behind a sieve.

    `regex` tries each alternative at each place, which takes milliseconds, and most texts match none. So a
    value is tried only on a text that has the word, or one of the needles, that it cannot match without.
    """

    def __init__(self, values: Sequence[str], method: str, *, is_regex: bool, is_cased: bool) -> None:
        before, after = WRAPPERS[method]
        joined = "|".join(values if is_regex else map(regex.escape, values))
        flags = regex.DOTALL | (0 if is_cased else regex.IGNORECASE)
        # In Python 2 a flag holds for the whole pattern, wherever it stands.
        inline = "".join(re.findall(r"(?<!\\)\(\?([imsux]+)\)", joined))
        flags |= regex.IGNORECASE * ("i" in inline) | regex.MULTILINE * ("m" in inline)
        self.whole, self.weight = Pattern(f"{before}({joined}){after}", flags), 0
        self.words: set[str] = set()
        # By their first characters. Those that are shorter are under the empty string.
        self.needles: dict[str, list[tuple[str, Pattern]]] = {}
        if not is_regex:
            for value in map(fold, values):
                if method in WHOLE_WORDS and (words := WORD.findall(value)):
                    self.words.add(max(words, key=len))
                else:
                    self._index(value, self.whole)
            return
        tree = regex_trees.parse(self.whole.source, flags)
        self.weight, parts = regex_trees.weight(tree), [(self.whole, tree)]
        if len(values) > 1 and not ENTANGLED.search(joined):
            with suppress(regex.error):  # a bracket may open in one value and close in the next
                parts = [
                    (Pattern(f"{before}(?:{v}){after}", flags), regex_trees.parse(v, flags)) for v in values
                ]
        for pattern, tree in parts:
            for needle in regex_trees.needles(tree):
                self._index(fold(needle), pattern)

    def suspects(self, text: Text) -> set[Pattern]:
        """If the whole matches, so does one of these."""
        if not self.words.isdisjoint(text.words):
            return {self.whole}
        likely = [self.needles[stem] for stem in self.needles.keys() & text.stems] if self.needles else []
        needles = chain(self.needles.get("", ()), *likely)
        return {pattern for needle, pattern in needles if needle in text.folded}

    def _index(self, needle: str, pattern: Pattern) -> None:
        self.needles.setdefault(needle[:STEM] if len(needle) >= STEM else "", []).append((needle, pattern))


class Searcher:
    """Runs the searches of one item, and counts their time together."""

    def __init__(self) -> None:
        self.seconds_left = SECONDS_FOR_AN_ITEM
        self.texts: dict[str, Text] = {}

    def find(self, search: Search, whole: str) -> Match | None:
        began = time.perf_counter()
        suspects = search.suspects(self.texts.get(whole) or self.texts.setdefault(whole, Text(whole)))
        self._spend(began)
        if search.whole in suspects or any(self._run(pattern, whole) for pattern in suspects):
            return self._run(search.whole, whole)
        return None

    def _run(self, pattern: Pattern, text: str) -> Match | None:
        compiled, began = pattern.compiled, time.perf_counter()  # the item is not to blame for compiling
        try:
            found = compiled.search(text, timeout=self.seconds_left)
        except (TimeoutError, MemoryError) as error:
            raise OutOfTime from error
        self._spend(began)
        return found

    def _spend(self, since: float) -> None:
        self.seconds_left -= time.perf_counter() - since
        if self.seconds_left <= 0:
            raise OutOfTime
