"""Reddit's inline marks: spoilers, superscript and its shorter list of entities."""

import re
from html.entities import name2codepoint

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

MAX_NESTING = 16
SPOILER_CLASS = "md-spoiler-text"
SEARCHED_IN_A_STEP = 1000  # characters

# Escapes, code and links are stepped over whole, whatever spaces or brackets they hold.
UNIT = r"\\.|`[^`]{1,200}+`|\[[^\[\]]{0,300}+\]\([^()]{0,2000}+\)"
RAISED_PHRASE = re.compile(rf"\^\(((?:{UNIT}|[^)]){{1,400}}+)\)")
RAISED_WORD = re.compile(rf"\^((?:{UNIT}|\S){{1,400}}+)")
NAMED_ENTITY = re.compile(r"&(\w{1,32});")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("emphasis", "spoiler", spoiler)
    md.inline.ruler.before("emphasis", "superscript", superscript)
    md.inline.ruler.at("entity", entity)


def spoiler(state: StateInline, silent: bool) -> bool:
    if silent or not state.src.startswith(">!", state.pos, state.posMax):
        return False
    close = state.src.find("!<", state.pos + 2, state.posMax)
    if close < 0:
        state.env["budget"].take_steps((state.posMax - state.pos) // SEARCHED_IN_A_STEP)
        return False
    wrap(state, "span", state.pos + 2, close, {"class": SPOILER_CLASS})
    state.pos = close + 2
    return True


def superscript(state: StateInline, silent: bool) -> bool:
    # Silent calls look for the end of a link's label, which a raised word would run past.
    if silent or state.src[state.pos] != "^" or state.level >= MAX_NESTING:
        return False
    if phrase := RAISED_PHRASE.match(state.src, state.pos, state.posMax):
        wrap(state, "sup", *phrase.span(1))
        state.pos = phrase.end()
        return True
    if not (word := RAISED_WORD.match(state.src, state.pos, state.posMax)):
        return False
    # In `*x^2*` the last star closes emphasis that began outside.
    text = word[1]
    bare = text.rstrip("*_~")
    if bare and text[-1] not in bare and not bare.endswith("\\"):
        text = bare
    end = word.start(1) + len(text)
    wrap(state, "sup", word.start(1), end)
    state.pos = end
    return True


def entity(state: StateInline, silent: bool) -> bool:
    named = NAMED_ENTITY.match(state.src, state.pos, state.posMax)
    if named and named[1] not in name2codepoint and named[1] != "apos":
        return False
    return rules_inline.entity(state, silent)


def wrap(state: StateInline, tag: str, start: int, end: int, attrs: dict[str, str] | None = None) -> None:
    """Parse a stretch of the source inside an element."""
    outer_end = state.posMax
    state.push(f"{tag}_open", tag, 1).attrs.update(attrs or {})
    state.pos, state.posMax = start, end
    state.md.inline.tokenize(state)
    state.posMax = outer_end
    state.push(f"{tag}_close", tag, -1)
