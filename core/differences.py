"""What changed between two texts, by line.

Any visitor can ask for this, and `difflib` takes quadratic time or worse. So lines are paired as in a
patience diff: first those that occur once in each text, then the equal ones next to those.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Literal, NamedTuple

CONTEXT = 3
MOST_SHOWN = 2000


class Line(NamedTuple):
    kind: Literal["same", "removed", "added", "gap"]
    text: str = ""


class Differences(NamedTuple):
    lines: list[Line]
    is_cut_short: bool


def differences(before: str, after: str) -> Differences:
    lines = list(islice(_in_context(compared(before.splitlines(), after.splitlines())), MOST_SHOWN + 1))
    return Differences(lines[:MOST_SHOWN], len(lines) > MOST_SHOWN)


def compared(old: list[str], new: list[str]) -> Iterator[Line]:
    """Every line of both, in order."""
    at_old = at_new = 0
    for to_old, to_new in [*_anchors(old, new), (len(old), len(new))]:
        gone, come = old[at_old:to_old], new[at_new:to_new]
        head = common_prefix_length(gone, come)
        tail = common_prefix_length(gone[head:][::-1], come[head:][::-1])
        yield from (Line("same", text) for text in gone[:head])
        yield from (Line("removed", text) for text in gone[head : len(gone) - tail])
        yield from (Line("added", text) for text in come[head : len(come) - tail])
        yield from (Line("same", text) for text in old[to_old - tail : to_old + 1])
        at_old, at_new = to_old + 1, to_new + 1


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of the longest run of unique lines that both texts have in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {text: place for place, text in enumerate(old) if in_old[text] == in_new[text] == 1}
    ends: list[tuple[int, int]] = []  # of the best run of each length
    earlier: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((places[text], place) for place, text in enumerate(new) if text in places):
        length = bisect_left(ends, pair)
        earlier[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (previous := earlier[run[-1]]):
        run.append(previous)
    return run[::-1]


def common_prefix_length(one: Sequence[str], other: Sequence[str]) -> int:
    unlike = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def _in_context(lines: Iterator[Line]) -> Iterator[Line]:
    held: list[Line] = []
    for number, (is_same, run) in enumerate(groupby(lines, lambda line: line.kind == "same")):
        if not is_same:
            yield from held
            yield from run
            continue
        same = list(run)
        after_last = same[:CONTEXT] if number else []
        yield from after_last
        rest = same[len(after_last) :]
        held = [Line("gap"), *rest[-CONTEXT:]] if len(rest) > CONTEXT else rest
