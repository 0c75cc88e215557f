"""The few things that we ask of PostgreSQL directly."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.contrib.postgres.fields import ArrayField
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import BigIntegerField, BooleanField, Func, Value
from django.db.models.functions import Cast

from core.postgres.replicas import read_alias

Params = Sequence[Any] | Mapping[str, Any]


def rows(sql: str, params: Params | None = None, *, using: str = DEFAULT_DB_ALIAS) -> list[tuple[Any, ...]]:
    with connections[using].cursor() as cursor:
        return _run(cursor, sql, params)


def prepared_rows(sql: str, params: Params, *, using: str = DEFAULT_DB_ALIAS) -> list[tuple[Any, ...]]:
    """For the busiest statements, which take longer to plan than to run. Each connection plans them once."""
    with (database := connections[using]).cursor() as cursor:
        # Django's usual cursor puts the values into the statement, so that no two are alike.
        cursor.cursor = psycopg.Cursor(database.connection)
        return _run(cursor, sql, params)


def prepared_read(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """The same, for a statement that a replica may answer."""
    return prepared_rows(sql, params, using=read_alias())


def id_array(ids: Iterable[int]) -> str:
    """A value for `%s::bigint[]`. psycopg takes ten times as long to adapt a list."""
    return f"{{{','.join(map(str, ids))}}}"


def among(ids: Iterable[int]) -> Func:
    """The filter `pk__in`, for so many ids that preparing each of them would take longer than the query."""
    array = Cast(Value(id_array(ids)), ArrayField(BigIntegerField()))
    return Func("pk", array, template="%(expressions)s)", arg_joiner=" = ANY(", output_field=BooleanField())


def copy_into(table: str, columns: Sequence[str], new_rows: Iterable[Sequence[Any]]) -> None:
    with (
        connection.cursor() as cursor,
        cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy,
    ):
        for row in new_rows:
            copy.write_row(row)


def lock(name: str, *, shared: bool = False) -> None:
    """Wait for a named lock and hold it until the transaction ends."""
    rows(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}(%s)", [_lock_key(name)])


def end_if_stalled() -> None:
    """For a worker's transaction that writers may wait on: if the worker freezes, PostgreSQL ends it."""
    if len(connection.atomic_blocks) == 1:  # a caller's transaction is not ours to limit
        rows("SET LOCAL idle_in_transaction_session_timeout = '5s'")


def lock_for_many_posts() -> None:
    """Writers that lock many posts or comments take turns, since each has an order of its own."""
    lock("tally")


def try_lock(name: str, *, shared: bool = False) -> bool:
    function = "pg_try_advisory_xact_lock_shared" if shared else "pg_try_advisory_xact_lock"
    return bool(rows(f"SELECT {function}(%s)", [_lock_key(name)])[0][0])


@contextmanager
def try_session_lock(name: str) -> Iterator[bool]:
    """Held across transactions, until the block or the connection ends."""
    [(is_taken,)] = rows("SELECT pg_try_advisory_lock(%s)", [_lock_key(name)])
    try:
        yield is_taken
    finally:
        with suppress(DatabaseError):
            if is_taken:
                rows("SELECT pg_advisory_unlock(%s)", [_lock_key(name)])


def _run(cursor: CursorWrapper, sql: str, params: Params | None) -> list[tuple[Any, ...]]:
    cursor.execute(sql, params)
    # `description` would say the same, but only after building an object for every column.
    return [] if cursor.rownumber is None else cursor.fetchall()


def _lock_key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
