"""What can be learnt from a regex without compiling it.

`regex` has no public parser, so this module alone reaches into the pinned version's private one.
"""

from collections.abc import Iterator
from typing import Any

import regex
from django.utils.translation import gettext as _
from regex import _regex_core  # type: ignore[attr-defined,unused-ignore]

core: Any = _regex_core
Node = Any

MAX_SPELLINGS = 16


def parse(pattern: str, flags: int) -> Node:
    while True:
        source, info = core.Source(pattern), core.Info(flags, str, {})
        info.guess_encoding = regex.UNICODE
        try:
            tree = core._parse_pattern(source, info)
        except core._UnscopedFlagSet:
            flags |= info.global_flags
            continue
        if not source.at_end():
            raise regex.error("unbalanced parenthesis", pattern, source.pos)
        return tree


def weight(node: Node) -> int:
    """How many nodes it compiles to. A repeat is written out, so `(a{1000}){1000}` is a million."""
    # Recursion can take a gigabyte to fail, and full case folding makes hundreds of nodes of one class.
    if isinstance(node, core.CallGroup | core.Fuzzy) or getattr(node, "case_flags", 0) & regex.FULLCASE:
        raise regex.error(_("recursion, fuzzy matching and full case folding are not part of the language"))
    copies = node.min_count + 1 if isinstance(node, core.GreedyRepeat) else 1
    return 1 + copies * sum(map(weight, _children(node)))


def needles(node: Node) -> set[str]:
    """Strings of which every match holds at least one, case aside. At worst, the empty string."""
    if isinstance(node, core.Branch):
        return {needle for branch in node.branches for needle in needles(branch)}
    if isinstance(node, core.Group | core.Atomic) or (isinstance(node, core.GreedyRepeat) and node.min_count):
        return needles(node.subpattern)
    if not isinstance(node, core.Sequence):
        return _spellings(node) or {""}
    choices, run = [], {""}
    for item in node.items:
        spellings = _spellings(item)
        if longer := _joined(run, spellings):
            run = longer
        else:
            # The first `b` of `ab+c` ends one run, and the last begins the next.
            edge = (
                _spellings(item.subpattern)
                if isinstance(item, core.GreedyRepeat) and item.min_count
                else None
            )
            choices += [_joined(run, edge) or run, needles(item)]
            run = spellings or edge or {""}
    return max([*choices, run], key=lambda choice: (min(5, *map(len, choice)), -len(choice)))


def _spellings(node: Node) -> set[str] | None:
    """Everything that it can match, if that is only a few strings."""
    if isinstance(node, core.Character):
        return {chr(node.value)} if node.positive else None
    if isinstance(node, core.ZeroWidthBase | core.LookAround):
        return {""}
    if isinstance(node, core.Group):
        return _spellings(node.subpattern)
    if isinstance(node, core.GreedyRepeat) and node.max_count == 1:
        return (once := _spellings(node.subpattern)) and once | {""}
    if isinstance(node, core.Sequence):
        run: set[str] | None = {""}
        for item in node.items:
            run = run and _joined(run, _spellings(item))
        return run
    if isinstance(node, core.Branch) or (isinstance(node, core.SetUnion) and node.positive):
        parts = [_spellings(child) for child in _children(node)]
        union = {spelling for part in parts for spelling in part or ()}
        return union if all(parts) and len(union) <= MAX_SPELLINGS else None
    return None


def _joined(starts: set[str], ends: set[str] | None) -> set[str] | None:
    if ends and len(starts) * len(ends) <= MAX_SPELLINGS and len(next(iter(starts))) < 30:
        return {start + end for start in starts for end in ends}
    return None


def _children(node: Node) -> Iterator[Node]:
    for name in ("subpattern", "yes_item", "no_item"):
        if hasattr(node, name):
            yield getattr(node, name)
    yield from getattr(node, "items", ())
    yield from getattr(node, "branches", ())
