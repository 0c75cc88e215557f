"""Turns a piece of a file into staged rows. It touches no store, and any process can do it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import orjson

from interop.archives import documents, reader
from interop.archives.fields import BadRow, community_name, parse_row, shows_no_escaping
from interop.archives.reader import Piece
from interop.archives.staging import staged_line

SUBREDDIT = re.compile(rb'"subreddit": ?"([\w.:-]+)"')
STARTS_A_WRAPPER = re.compile(rb'\s*(?:\[\s*\{|\{\s*"(?:data|kind|metadata|error)")')
NOT_JSON, NOT_UTF8 = "it is not one whole JSON object", "it is not UTF-8 text"


@dataclass
class Parsed:
    """Every row that was read is staged, skipped or unwanted."""

    file: int
    wanted: Collection[str]  # in upper case; empty for all
    staged: list[bytes] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    unwanted: int = 0
    is_unescaped: bool = False
    damage: str = ""
    left_out: int = 0  # by `more` stubs
    cut_branches: int = 0  # "continue this thread", which gives no number

    def add_line(self, number: int, line: bytes | None, *, is_ended: bool = True) -> None:
        if line is None or len(line) > reader.MAX_LINE:
            self.skipped.append((number, "the line is longer than 16 MB"))
        elif self.wanted and self._is_plainly_unwanted(line):
            self.unwanted += 1
        elif line.strip():
            try:
                value = _decoded(line)
            except BadRow as error:
                if STARTS_A_WRAPPER.match(line):
                    self.add_document(number, line)
                else:
                    self.skipped.append((number, str(error)))
                    if not is_ended:
                        self.damage = "ends in the middle of a row"
            else:
                if documents.is_wrapper(value):
                    self.add_document(number, line)
                else:
                    self._add(number, value)

    def add_document(self, line: int, raw: bytes) -> None:
        try:
            text, broken_at = raw.decode(), None
        except UnicodeDecodeError as error:
            text = raw[: error.start].decode()
            broken_at = len(text)
        reason, counted = NOT_JSON if broken_at is None else NOT_UTF8, 0
        stubs, unwanted = [], self.unwanted
        try:
            for offset, value, is_stub in documents.rows_in(text):
                line += text.count("\n", counted, offset) - text.count("\n", offset, counted)
                counted = offset
                if is_stub:
                    stubs.append(value)
                else:
                    self._add(line, value)
        except documents.Broken as error:
            broken_at = max(error.offset, counted)
        for stub in stubs if self.unwanted == unwanted else ():
            self._add_stub(stub)
        if broken_at is not None:
            line += text.count("\n", counted, broken_at)
            self.skipped.append((line, reason))
            self.damage = f"breaks off at line {line:,}"

    def _add(self, line: int, value: Any) -> None:
        self.is_unescaped = self.is_unescaped or shows_no_escaping(value)
        typed = value.get("subreddit") if self.wanted and isinstance(value, dict) else None
        if isinstance(typed, str) and (name := community_name(typed)) and name.upper() not in self.wanted:
            self.unwanted += 1
            return
        try:
            self.staged.append(staged_line(self.file, line, parse_row(value)))
        except BadRow as error:
            self.skipped.append((line, str(error)))

    def _add_stub(self, stub: dict[str, Any]) -> None:
        count, children = stub["count"], stub.get("children")
        hidden = max(count if type(count) is int else 0, len(children) if isinstance(children, list) else 0)
        self.left_out += hidden
        self.cut_branches += not hidden

    def _is_plainly_unwanted(self, line: bytes) -> bool:
        """Without parsing it, which is most of the work in a dump of the whole site."""
        names = SUBREDDIT.findall(line)
        if len(names) != 1 or names[0].decode().upper() in self.wanted or STARTS_A_WRAPPER.match(line):
            return False
        return self.is_unescaped or not (b"<" in line or b">" in line or b"\\u003" in line)


def parse_piece(piece: Piece, file: int, wanted: Collection[str]) -> Parsed:
    parsed = Parsed(file, wanted)
    if piece.text is None:
        parsed.add_line(piece.first_line, None)
    elif piece.is_document:
        parsed.add_document(piece.first_line, piece.text)
    else:
        *lines, last = piece.text.split(b"\n")
        for number, line in enumerate(lines, piece.first_line):
            parsed.add_line(number, line)
        parsed.add_line(piece.first_line + len(lines), last, is_ended=False)
    return parsed


def _decoded(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        pass
    try:  # a quarter as fast, but it takes what real dumps hold
        return documents.DECODER.decode(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadRow(NOT_UTF8) from None
    except (ValueError, RecursionError):
        raise BadRow(NOT_JSON) from None
