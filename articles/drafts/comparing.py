"""What changed between two versions. A line of prose is a paragraph, so lines are compared by word."""

import re
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from articles.drafts.selectors import Text
from core.differences import Line, compared, differences

WORD = re.compile(r"\w+[^\S\n]*|.", re.DOTALL)


class Comparison(NamedTuple):
    passages: list[list[Line]]  # each is its runs of words
    is_cut_short: bool


def compare(old: Text, new: Text) -> Comparison:
    lines, is_cut_short = differences(old.body, new.body)
    passages = [_by_word(old.title, new.title)] if old.title != new.title else []
    for is_changed, run in groupby(lines, lambda line: line.kind in ("removed", "added")):
        together = list(run)
        if is_changed:
            gone, come = ([one.text for one in together if one.kind == kind] for kind in ("removed", "added"))
            passages.append(_by_word("\n".join(gone), "\n".join(come)))
        else:
            passages += [[line] for line in together if line.text or line.kind == "gap"]
    return Comparison([passage for passage in passages if passage], is_cut_short)


def _by_word(old: str, new: str) -> list[Line]:
    runs = groupby(compared(WORD.findall(old), WORD.findall(new)), attrgetter("kind"))
    return [Line(kind, "".join(word.text for word in words)) for kind, words in runs]
