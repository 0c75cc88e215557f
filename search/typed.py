"""Reads a query as people type it. Every string means something, so nothing here can fail."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from core.text import UNSTORABLE, tidy_line
from search.words import Phrase, folded, stems

LONGEST_QUERY = 512
FIELDS = {name: name for name in ("author", "community", "flair", "site", "kind")} | {
    "subreddit": "community"
}
QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂「」", '"') | {"：": ":"})
# A quote that is never closed runs to the end.
TERM = re.compile(
    rf'(?P<minus>(?<![^\s"])-(?!-))?(?:(?P<field>{"|".join(FIELDS)}):)?'
    r'(?:"(?P<quoted>[^"]*)"?|(?P<bare>[^\s"]+))',
    re.IGNORECASE | re.ASCII,
)
NAME = re.compile(r"(?:/?r/)?(\w+)/?", re.ASCII)


class Filter(NamedTuple):
    field: str
    value: str
    is_negated: bool = False


@dataclass
class Typed:
    wanted: list[Phrase] = field(default_factory=list)
    unwanted: list[Phrase] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    loose: list[str] = field(default_factory=list)  # what the wanted phrases were typed as

    @property
    def name(self) -> str:
        """The start of a community's name, if the query can be that."""
        match = NAME.fullmatch(folded(self.loose[0])) if len(self.loose) == 1 else None
        return match[1] if match else ""


def parse(query: str) -> Typed:
    typed = Typed()
    for term in TERM.finditer(tidy_line(UNSTORABLE.sub(" ", query)).translate(QUOTES)):
        text = term["bare"] or term["quoted"]
        if term["field"]:
            typed.filters.append(Filter(FIELDS[term["field"].lower()], text.strip(), bool(term["minus"])))
            continue
        # `e-mail` and a run of Chinese are phrases too.
        if phrase := stems(text):
            (typed.unwanted if term["minus"] else typed.wanted).append(phrase)
        if not term["minus"]:
            typed.loose.append(term[0])
    return typed
