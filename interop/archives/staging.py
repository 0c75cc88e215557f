"""A temporary table for the rows of all the files, so that neither their order nor their number matters."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import orjson
from django.db import DatabaseError, connection

from core.postgres import sql
from interop.archives.rows import VISIBLE, Row

COLUMNS = """
    id bigint, post_id bigint, parent_id bigint, line bigint, created float8, edited float8, retrieved float8,
    file int, kind smallint, gone bool, stickied bool, has_flair bool, is_crosspost bool, hidden_here bool,
    community text COLLATE "C", access text COLLATE "C", author text COLLATE "C", data text
"""
NULL = "\\N"


@contextmanager
def staging() -> Iterator[None]:
    """The tables that are made from it go with it."""
    sql.rows(f"CREATE TEMPORARY TABLE staged_rows ({COLUMNS}); SET work_mem = '64MB'")
    try:
        yield
    finally:
        with suppress(DatabaseError):  # they have gone with the connection, or will with the transaction
            sql.rows("DISCARD TEMP; RESET work_mem")


def staged_line(file: int, line: int, row: Row) -> bytes:
    """As COPY reads it. Names hold nothing that needs escaping, and JSON only backslashes."""
    columns = (
        f"{row.id}\t{row.post_id}\t{row.parent_id or NULL}\t{line}\t{row.created}\t{row.edited or 0}\t"
        f"{row.retrieved or 0}\t{file}\t{row.kind}\t{row.status != VISIBLE}\t{row.stickied}\t"
        f"{bool(row.author_flair)}\t{bool(row.crosspost_of)}\t{row.hidden_here}\t"
        f"{row.community or NULL}\t{row.access or NULL}\t{row.author or NULL}\t"
    )
    return b"%b%b\n" % (columns.encode(), orjson.dumps(tuple(row)).replace(b"\\", b"\\\\"))


def stage(lines: Iterable[bytes]) -> None:
    # A statement for each piece: one that lasted hours would keep PostgreSQL from clearing out dead rows.
    with connection.cursor() as cursor, cursor.copy("COPY staged_rows FROM STDIN") as copy:
        copy.write(b"".join(lines))


def unstaged(data: str, *, is_escaped: bool) -> Row:
    row = Row._make(orjson.loads(data))
    return row.unescaped() if is_escaped and "&" in data else row


def streamed(query: str) -> Iterator[tuple[Any, ...]]:
    """PostgreSQL holds the answer, outside any transaction."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(query)
        while rows := cursor.fetchmany(200):
            yield from rows
