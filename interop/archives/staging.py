"""A temporary table that sorts the rows of all the files, so that their order does not matter."""

from collections.abc import Iterable, Iterator
from typing import Self

import orjson
from django.db import connection

from core import sql
from core.ids import Kind
from interop.archives.report import Place
from interop.archives.rows import Row
from posts.content import Status

# Of the copies of one row, a taken-down one wins, and otherwise the last read.
DISTINCT_ROWS = """
    SELECT file, line, data FROM (
        SELECT DISTINCT ON (id) * FROM staged_rows WHERE kind = %s
        ORDER BY id, gone DESC, file DESC, line DESC
    ) AS latest ORDER BY post_id, id
"""


class Staging:
    def __init__(self) -> None:
        self.count = 0
        self.files: list[str] = []
        self.unescaped_files: set[int] = set()

    def __enter__(self) -> Self:
        columns = "kind int, id bigint, post_id bigint, gone bool, file int, line bigint, data text"
        sql.rows(f"CREATE TEMPORARY TABLE staged_rows ({columns})")
        return self

    def __exit__(self, error_type: object, *details: object) -> None:
        if error_type is None:
            sql.rows("DROP TABLE staged_rows")

    def add_file(self, name: str, rows: Iterable[tuple[Place, Row]]) -> None:
        file = len(self.files)
        self.files.append(name)
        with connection.cursor() as cursor, cursor.copy("COPY staged_rows FROM STDIN") as copy:
            for place, row in rows:
                # Most dumps escape these two, so one literal bracket shows that a whole file does not.
                if any(bracket in text for text in (row.body, row.title) for bracket in "<>"):
                    self.unescaped_files.add(file)
                gone, data = row.status != Status.VISIBLE, orjson.dumps(row).decode()
                copy.write_row((int(row.kind), row.id, row.post_id, gone, file, place.line, data))
                self.count += 1

    def distinct_count(self) -> int:
        return int(sql.rows("SELECT count(DISTINCT (kind, id)) FROM staged_rows")[0][0])

    def rows(self, kind: Kind) -> Iterator[tuple[Place, Row]]:
        """Each id once, grouped by post."""
        with connection.chunked_cursor() as cursor:
            cursor.execute(DISTINCT_ROWS, [int(kind)])
            while batch := cursor.fetchmany(1000):
                for file, line, data in batch:
                    row = Row(**orjson.loads(data))
                    if file not in self.unescaped_files:
                        row.unescape()
                    yield Place(self.files[file], line), row
