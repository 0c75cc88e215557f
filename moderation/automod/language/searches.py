"""Looking for a list of values in a text, within a limit of time."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import Generic, TypeVar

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
T = TypeVar("T")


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


Run = Callable[[Pattern], Match | None]


class Search:
    """The values, as alternatives in one group, behind a sieve.

    `regex` tries each alternative at each place, which takes milliseconds, and most texts match none. So a
    value is tried only on a text that has the word, or one of the needles, that it cannot match without.
    """

    def __init__(self, method: str, *, is_cased: bool) -> None:
        self.method, self.flags = method, regex.DOTALL | (0 if is_cased else regex.IGNORECASE)

    def find(self, text: Text, run: Run) -> Match | None:
        raise NotImplementedError

    def pattern(self, group: str) -> Pattern:
        before, after = WRAPPERS[self.method]
        return Pattern(f"{before}{group}{after}", self.flags)


class Needles(Generic[T]):
    """By their first characters. Those that are shorter are under the empty string."""

    def __init__(self) -> None:
        self.by_stem: dict[str, list[tuple[str, T]]] = {}

    def add(self, needle: str, meaning: T) -> None:
        self.by_stem.setdefault(needle[:STEM] if len(needle) >= STEM else "", []).append((needle, meaning))

    def found_in(self, text: Text) -> set[T]:
        likely = [self.by_stem[stem] for stem in self.by_stem.keys() & text.stems] if self.by_stem else []
        needles = chain(self.by_stem.get("", ()), *likely)
        return {meaning for needle, meaning in needles if needle in text.folded}


class Literals(Search):
    """Only the values that a text has are ever compiled, since a whole list can take seconds."""

    def __init__(self, values: Sequence[str], method: str, *, is_cased: bool) -> None:
        super().__init__(method, is_cased=is_cased)
        self.values, self.needles = [*dict.fromkeys(values)], Needles[int]()
        self.by_word: dict[str, list[int]] = {}
        for place, value in enumerate(map(fold, self.values)):
            if method in WHOLE_WORDS and (words := WORD.findall(value)):
                self.by_word.setdefault(max(words, key=len), []).append(place)
            else:
                self.needles.add(value, place)

    def find(self, text: Text, run: Run) -> Match | None:
        places = self.needles.found_in(text).union(
            *map(self.by_word.__getitem__, self.by_word.keys() & text.words)
        )
        present = [self.values[place] for place in sorted(places) if fold(self.values[place]) in text.folded]
        if not present:
            return None
        return run(self.pattern(f"({'|'.join(map(regex.escape, present))})"))


class Regexes(Search):
    def __init__(self, values: Sequence[str], method: str, *, is_cased: bool) -> None:
        super().__init__(method, is_cased=is_cased)
        joined = "|".join(values)
        # In Python 2 a flag holds for the whole pattern, wherever it stands.
        inline = "".join(re.findall(r"(?<!\\)\(\?([imsux]+)\)", joined))
        self.flags |= regex.IGNORECASE * ("i" in inline) | regex.MULTILINE * ("m" in inline)
        self.whole, self.needles = self.pattern(f"({joined})"), Needles[Pattern]()
        tree = regex_trees.parse(self.whole.source, self.flags)
        self.weight, parts = regex_trees.weight(tree), [(self.whole, tree)]
        if len(values) > 1 and not ENTANGLED.search(joined):
            with suppress(regex.error):  # a bracket may open in one value and close in the next
                parts = [(self.pattern(f"(?:{v})"), regex_trees.parse(v, self.flags)) for v in values]
        for pattern, tree in parts:
            for needle in regex_trees.needles(tree):
                self.needles.add(fold(needle), pattern)

    def find(self, text: Text, run: Run) -> Match | None:
        suspects = self.needles.found_in(text)  # if the whole matches, so does one of these
        return run(self.whole) if self.whole in suspects or any(map(run, suspects)) else None


class Searcher:
    """Runs the searches of one item, and counts their time together."""

    def __init__(self) -> None:
        self.deadline, self.seconds_left = 0.0, SECONDS_FOR_AN_ITEM
        self.texts: dict[str, Text] = {}

    def find(self, search: Search, whole: str) -> Match | None:
        self.deadline = time.perf_counter() + self.seconds_left
        text = self.texts.get(whole) or self.texts.setdefault(whole, Text(whole))
        found = search.find(text, partial(self._run, whole, is_kept=isinstance(search, Regexes)))
        self.seconds_left = self._left()
        return found

    def _run(self, text: str, pattern: Pattern, *, is_kept: bool) -> Match | None:
        began, compiled = time.perf_counter(), pattern.compiled
        if is_kept:  # the item is not to blame for what is compiled once for all
            self.deadline += time.perf_counter() - began
        try:
            return compiled.search(text, timeout=self._left())
        except (TimeoutError, MemoryError) as error:
            raise OutOfTime from error

    def _left(self) -> float:
        if (left := self.deadline - time.perf_counter()) <= 0:
            raise OutOfTime
        return left
