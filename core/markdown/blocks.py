"""Where Reddit's blocks differ from CommonMark's."""

import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock

from core.markdown.spans import MAX_NESTING, SPOILER_CLASS

HEADING = re.compile("(#{1,6})(.*)")
BLANK_LINE = re.compile(r"\n[ \t>]*\n")
# A longer spoiler at the start of a line is hidden as a quote, so that no line searches the whole text.
LONGEST_SPOILER = 2000


def plugin(md: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote"]
    md.block.ruler.at("heading", heading, {"alt": interrupts})
    md.block.ruler.at("table", bounded_table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("list", bounded_list, {"alt": interrupts})
    md.block.ruler.at("blockquote", quote, {"alt": [*interrupts, "list"]})


def heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """No space is needed after the hashes."""
    match = HEADING.match(state.src, _start(state, line), state.eMarks[line])
    if not match or state.is_code_block(line):
        return False
    if not silent:
        tag = f"h{len(match[1])}"
        state.line = line + 1
        state.push("heading_open", tag, 1).map = [line, line + 1]
        text = state.push("inline", "", 0)
        text.content, text.children = match[2].rstrip().rstrip("#").strip(), []
        state.push("heading_close", tag, -1)
    return True


def bounded_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Short rows are padded with empty cells, so a text may have no more cells than its length explains."""
    allowed = state.env.setdefault("cells_left", 500 + len(state.src) // 2)
    if allowed <= 0 or not rules_block.table(state, line, end, True):
        return False
    if silent:
        return True
    columns = state.src[_start(state, line + 1) : state.eMarks[line + 1]].strip("| ").count("|") + 1
    rows = next((n for n in range(line, end) if state.isEmpty(n)), end) - line
    state.env["cells_left"] -= rows * columns
    return rows * columns <= allowed and rules_block.table(state, line, end, False)


def bounded_list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return _nested(rules_block.list_block, state, line, end, silent)


def quote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`>!` opens an inline spoiler if its paragraph closes it, and otherwise a hidden quote."""
    if not state.src.startswith(">!", _start(state, line)):
        return _nested(rules_block.blockquote, state, line, end, silent)
    if _paragraph_closes_spoiler(state, line, end):
        return False
    first = len(state.tokens)
    if not _nested(rules_block.blockquote, state, line, end, silent):
        return False
    if not silent:
        state.tokens[first].attrSet("class", SPOILER_CLASS)
        for token in state.tokens[first:]:
            if token.type == "inline":
                token.content = re.sub("(?m)^! ?", "", token.content)
    return True


def _paragraph_closes_spoiler(state: StateBlock, line: int, end: int) -> bool:
    start = _start(state, line)
    close = state.src.find("!<", start + 2, min(state.eMarks[end - 1], start + LONGEST_SPOILER))
    return close >= 0 and not BLANK_LINE.search(state.src, start, close)


def _nested(rule: RuleFuncBlockType, state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Past the deepest level, markers stay as text."""
    depth = state.env.get("block_depth", 0)
    if depth >= MAX_NESTING and not silent:
        return False
    state.env["block_depth"] = depth + 1
    try:
        is_found = rule(state, line, end, silent)
    finally:
        state.env["block_depth"] = depth
    if is_found and not silent:
        state.env["budget"].take_container()
    return is_found


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]
