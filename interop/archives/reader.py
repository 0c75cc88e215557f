"""Cuts a file into pieces that can be parsed apart: runs of whole lines, or one indented document."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from interop.archives.compression import DAMAGE, unpacked

PIECE = 2**20
MAX_LINE = 16 * 2**20
MAX_DOCUMENT = 64 * 2**20
# The first line opens something and leaves it open, and the next is not a row of its own.
INDENTED = re.compile(
    rb"\s*+(?:[\[{]|[\[{][^\n]*[\[{,])[ \t\r]*\n\s*+(?!\{[^\n]*\}[ \t\r]*(?:\n(?!\s*\])|$))"
)
# A document has at most one line like this: the last of a list with a row on each line.
WHOLE_ROW = re.compile(rb"(?m)^\{[^\n]*\}[ \t\r]*$")


class Unreadable(Exception):
    """The message completes "Cannot read FILE: ..."."""


class Piece(NamedTuple):
    first_line: int
    text: bytes | None  # None for a line past the limit, which is passed over without being held
    is_document: bool = False


def pieces_of(file: IO[bytes], name: Path, damaged: Callable[[str], None]) -> Iterator[Piece]:
    blocks = _large_blocks(file, name, damaged)
    first = next(blocks, b"").removeprefix(codecs.BOM_UTF8)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Unreadable("it is UTF-16 text. Save it as UTF-8")
    if not INDENTED.match(first) or len(WHOLE_ROW.findall(first)) > 1:
        yield from _runs_of_lines(chain([first], blocks))
        return
    document = bytearray(first)
    for block in blocks:
        document += block
        if len(document) > MAX_DOCUMENT:
            raise Unreadable("JSON that spans lines can be up to 64 MB. Write one row on each line")
    yield Piece(1, bytes(document), is_document=True)


def _large_blocks(file: IO[bytes], name: Path, damaged: Callable[[str], None]) -> Iterator[bytes]:
    waiting, is_untouched = bytearray(), True
    try:
        for block in unpacked(file, name):
            waiting += block
            is_untouched &= not block
            if len(waiting) >= PIECE:
                yield bytes(waiting)
                waiting.clear()
    except EOFError:
        damaged("is cut short")
    except DAMAGE as error:
        if is_untouched:
            reason = f"it is not a {name.suffix} file, or is damaged from the start ({error})"
            raise Unreadable(reason) from error
        damaged(f"is damaged ({error})")
    yield bytes(waiting)


def _runs_of_lines(blocks: Iterator[bytes]) -> Iterator[Piece]:
    line, unfinished, is_too_long = 1, b"", False
    for block in blocks:
        if is_too_long:
            _, ended, block = block.partition(b"\n")
            line, is_too_long = line + len(ended), not ended
        whole, ended, unfinished = (unfinished + block).rpartition(b"\n")
        if ended:
            yield Piece(line, whole + ended)
            line += whole.count(b"\n") + 1
        if len(unfinished) > MAX_LINE:
            yield Piece(line, None)
            unfinished, is_too_long = b"", True
    if unfinished:
        yield Piece(line, unfinished)
