"""How much work one text may cause.

A limit on length is not enough. Two characters can make six tokens, and some texts have the parser read the
same lines again for every line. So the work is counted as it is done, and stopped at a limit.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Each leaves room for 512 KB of a real table, list or outline.
MAX_CONTAINERS = 20_000
MAX_TOKENS = 500_000  # of about 400 bytes each
MAX_STEPS = 400_000
FREE_STEPS, STEPS_PER_CHARACTER = 10_000, 4
STEPS_TO_LOOK_AHEAD = 3
LONG = 20_000  # characters
TARGET = re.compile(r"\]\( *+[^\x00-\x20]*+")


class TooIntricate(ValidationError):
    def __init__(self, message: str) -> None:
        super().__init__({"body": message})


class Budget:
    def __init__(self, source: str) -> None:
        self.most_steps = min(FREE_STEPS + STEPS_PER_CHARACTER * len(source), MAX_STEPS)
        self.steps = self.tokens = self.containers = 0

    def take_steps(self, count: int) -> None:
        self.steps += count
        if self.steps > self.most_steps:
            message = _(
                "This Markdown is too tangled: reading a text of this length may take {most:,} steps. "
                "Look for long runs of quotes, brackets or other marks, or put them in a code block."
            )
            raise TooIntricate(message.format(most=self.most_steps))

    def take_container(self) -> None:
        self.containers += 1
        if self.containers > MAX_CONTAINERS:
            raise TooIntricate(
                _("A text can have up to {most:,} lists and quotes.").format(most=MAX_CONTAINERS)
            )


class CountedTokens(list[Token]):
    __slots__ = ("budget",)

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def append(self, token: Token) -> None:
        self.budget.tokens += 1
        if self.budget.tokens > MAX_TOKENS:
            message = _(
                "This has too much formatting: the limit is {most:,} pieces, and a table cell is four. "
                "Split the text, or put its data in a code block."
            )
            raise TooIntricate(message.format(most=MAX_TOKENS))
        list.append(self, token)


def plugin(md: MarkdownIt) -> None:
    """It has to come last, so that its rules come first."""
    md.core.ruler.before("block", "budget", _open_budget)
    everywhere = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before(md.block.ruler.get_all_rules()[0], "step", _block_step, {"alt": everywhere})
    md.inline.ruler.before(md.inline.ruler.get_all_rules()[0], "step", _inline_step)


@contextmanager
def collector_paused(source: str) -> Iterator[None]:
    """Tokens form no cycles, and looking through them for some takes half the time of a long text."""
    if len(source) < LONG or not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _open_budget(state: StateCore) -> None:
    state.env["budget"] = budget = Budget(state.src)
    state.tokens = CountedTokens(budget)


def _block_step(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    starts_a_quote = not silent and state.tokens and state.tokens[-1].type == "blockquote_open"
    # A quote has read as far as it might reach by now, though it may turn out to end on this line.
    state.env["budget"].take_steps(end - line if starts_a_quote else 1)
    return False


def _inline_step(state: StateInline, silent: bool) -> bool:
    mark, steps = state.src[state.pos], 1
    if mark in "[^":
        steps = STEPS_TO_LOOK_AHEAD
    elif mark == "]" and (target := TARGET.match(state.src, state.pos)):
        # No link has taken it, so the parser may have read all of this, and more than once.
        steps += (target.end() - state.pos) // 4
    state.env["budget"].take_steps(steps)
    return False
