"""Where an article's opening ends. The opening is what its post holds, and what is free if it is metered."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.markdown import plain_text
from core.markdown.long_form import Block, LongForm

USUAL = 600  # characters of text
LONGEST = 10_000  # characters of Markdown
MARKUP = 4  # characters of HTML that count as one of those
MOST_LEADS, LONGEST_LEAD = 4, 1500
LEAD = re.compile("<(?:h[2-6]|figure|hr)")
# These read what the sanitiser wrote, in which every element is closed and every value is quoted.
TAG = re.compile(r'<(/?)(\w+)(?:[^>"]|"[^"]*")*>')
PIECE = re.compile(rf"{TAG.pattern}|&#?\w+;|.", re.DOTALL)
LINK_BEGUN = re.compile(r"\]\([^()\s]*\Z")
WITHIN_A_WORD = re.compile(r"[^\W\u0e00-\u9fff]{2}")  # of a script that has spaces
VOID = {"br", "hr", "img"}


class Opening(NamedTuple):
    source: str
    html: str
    end: int  # in the HTML of the whole


def opening_of(text: LongForm, *, metered: bool) -> Opening:
    blocks = text.blocks
    if text.before_mark is not None:
        return _joined(_marked(blocks, text.before_mark))
    leads = next((n for n, block in enumerate(blocks[:MOST_LEADS]) if not _is_lead(block)), None)
    if leads is None:
        return _joined(blocks[: max(min(MOST_LEADS, len(blocks) - metered), 0)])
    budget = min(USUAL, sum(map(_length, blocks)) // 3) if metered else USUAL
    first, is_last = blocks[leads], not any(map(_length, blocks[leads + 1 :]))
    if metered and is_last:
        return _cut(blocks[:leads], first, min(budget, _length(first) // 3))
    if _length(first) > USUAL or _size(first) > LONGEST:
        return _cut(blocks[:leads], first, budget)
    count, used, size = leads + 1, _length(first), _size(first)
    for number, block in enumerate(blocks[count : len(blocks) - metered], count + 1):
        if (used := used + _length(block)) > budget or (size := size + _size(block)) > LONGEST:
            break
        count = count if _is_lead(block) else number
    return _joined(blocks[:count])


def rest_of(html: str, end: int) -> str:
    return "".join(tag[0] for tag in _open_at(html, end)) + html[end:]


def depth_at(html: str, end: int) -> int:
    """How many elements the opening was cut inside."""
    return len(_open_at(html, end))


def _marked(blocks: list[Block], count: int) -> list[Block]:
    if sum(map(_size, blocks[:count])) > LONGEST:
        message = _("The line <!--more--> has to be within the first {most:,} characters.")
        raise ValidationError({"body": message.format(most=LONGEST)})
    return blocks[:count]


def _cut(leads: list[Block], block: Block, budget: int) -> Opening:
    """Inside the block: after a sentence if one ends near enough, or else after a word."""
    places, seen = {"anywhere": (0, 0)}, 0
    within = takewhile(lambda piece: piece.end() <= MARKUP * LONGEST, PIECE.finditer(block.html))
    for number, piece in enumerate(islice((piece for piece in within if not piece[2]), budget), 1):
        seen += not piece[0].isspace()
        place = piece.end(), seen
        if not WITHIN_A_WORD.match(block.html, piece.end() - 1):
            places["anywhere"] = place
        if number > budget // 2 and piece[0].isspace():
            places["sentence" if block.html[piece.start() - 1] in ".!?" else "word"] = place
        elif number > budget // 2 and piece[0] in "。！？":
            places["sentence"] = place
    end, seen = places.get("sentence") or places.get("word") or places["anywhere"]
    closing = "".join(f"</{tag[2]}>" for tag in reversed(_open_at(block.html, end)))
    # Markdown spends at least one character on each that it shows, so this much of it holds no more.
    source = re.match(rf"(?:\s*+\S){{0,{seen}}}", block.source[:LONGEST])
    whole = _joined([*leads, Block(LINK_BEGUN.sub("]", source[0]) if source else "", block.html[:end])])
    return whole._replace(html=whole.html + closing)


def _joined(blocks: Sequence[Block]) -> Opening:
    html = "".join(block.html for block in blocks)
    return Opening("\n\n".join(block.source for block in blocks), html, len(html))


def _open_at(html: str, end: int) -> list[re.Match[str]]:
    still_open: list[re.Match[str]] = []
    for tag in TAG.finditer(html, 0, end):
        if tag[1]:
            still_open.pop()
        elif tag[2] not in VOID:
            still_open.append(tag)
    return still_open


def _is_lead(block: Block) -> bool:
    """A heading, a picture or a rule goes with the text that follows it."""
    return bool(LEAD.match(block.html)) and _size(block) <= LONGEST_LEAD


def _size(block: Block) -> int:
    return max(len(block.source), len(block.html) // MARKUP)


def _length(block: Block) -> int:
    return len(plain_text(block.html))
