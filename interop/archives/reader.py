"""Finds the rows of an NDJSON file, one line at a time."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from interop.archives.report import Place, Report
from interop.archives.rows import BadRow, Row, parse_row

MAX_LINE = 16 * 2**20


def read_rows(file: BinaryIO, name: str, report: Report) -> Iterator[tuple[Place, Row]]:
    for number, line in enumerate(_lines(file), 1):
        if line is not None and not line.strip():
            continue
        place = Place(name, number)
        report.read += 1
        try:
            yield place, _parse(line)
        except BadRow as error:
            report.skip(place, str(error))


def _lines(file: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line past the limit, which is passed over without being held."""
    while line := file.readline(MAX_LINE):
        if len(line) < MAX_LINE or line.endswith(b"\n"):
            yield line
            continue
        while line and not line.endswith(b"\n"):
            line = file.readline(MAX_LINE)
        yield None


def _parse(line: bytes | None) -> Row:
    if line is None:
        raise BadRow("the line is longer than 16 MB")
    try:
        # Not orjson: real dumps hold halves of surrogate pairs, which it refuses. NaN is pandas' null.
        data = json.loads(line.decode("utf-8-sig"), parse_constant=lambda nan: None)
    except UnicodeDecodeError:
        raise BadRow("it is not UTF-8 text") from None
    except (ValueError, RecursionError):
        raise BadRow("it is not one whole JSON object") from None
    return parse_row(data)
