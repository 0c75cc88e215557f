"""The database's part in a backup: one snapshot, and PostgreSQL's own tools."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

from django.apps import apps
from django.core.management.base import CommandError
from django.db import connection, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import FileField
from psycopg.conninfo import make_conninfo

from core.postgres import sql
from ops.backups.archive import CHUNK
from ops.stack.programs import postgres_tools

# Both transactions of a backup stand idle for as long as the copying takes.
BE_PATIENT = "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0"


@dataclass(frozen=True)
class Snapshot:
    name: str
    migrations: list[str]
    media: list[str]


def major_version() -> int:
    return int(sql.rows("SHOW server_version_num")[0][0]) // 10_000


def tables() -> list[str]:
    return connection.introspection.table_names(include_views=True)


@contextmanager
def snapshot() -> Iterator[Snapshot]:
    """Keep the block short: until it ends, PostgreSQL cannot clear out the rows that votes leave behind."""
    with closing(connections.create_connection("default")) as own, own.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        cursor.execute(BE_PATIENT)
        [name] = _column(cursor, "SELECT pg_export_snapshot()")
        migrations = _column(cursor, "SELECT app || '.' || name FROM django_migrations ORDER BY id")
        yield Snapshot(name, migrations, sorted(set(_file_names(cursor))))


def dump(of: Snapshot, into: IO[bytes]) -> None:
    with _running("pg_dump", "--format=custom", f"--snapshot={of.name}", stdout=subprocess.PIPE) as tool:
        assert tool.stdout
        shutil.copyfileobj(tool.stdout, into, CHUNK)


def load(source: IO[bytes]) -> None:
    """All of it or nothing. What describes the old server, such as its roles, is left out."""
    omitted = ("owner", "privileges", "comments", "tablespaces", "publications", "subscriptions")
    options = ["--single-transaction", *(f"--no-{kind}" for kind in omitted)]
    with _running("pg_restore", *options, stdin=subprocess.PIPE) as tool:
        assert tool.stdin
        with suppress(BrokenPipeError):  # it has given up, and says why
            shutil.copyfileobj(source, tool.stdin, CHUNK)


def _column(cursor: CursorWrapper, query: str, *params: str) -> list[str]:
    cursor.execute(query, params or None)
    return [value for (value,) in cursor.fetchall()]


def _file_names(cursor: CursorWrapper) -> Iterator[str]:
    columns = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(%s)"
    for model in apps.get_models():
        table = model._meta.db_table
        for field in model._meta.local_fields:
            # Between a pull and the restart, the code can have columns that the database has not.
            if isinstance(field, FileField) and field.column in _column(cursor, columns, table):
                yield from filter(None, _column(cursor, f'SELECT "{field.column}" FROM "{table}"'))


@contextmanager
def _running(name: str, *options: str, **pipes: Any) -> Iterator[subprocess.Popen[bytes]]:
    info = connection.connection.info
    # Only what was asked for: libpq also reports defaults of its own, which an older one does not know.
    # And no password, since every user of the machine can read a command line.
    wanted = {*connection.get_connection_params(), "hostaddr"} - {"password", "sslpassword"}
    address = make_conninfo(**{key: value for key, value in info.get_parameters().items() if key in wanted})
    command = [str(postgres_tools(major_version()) / name), "--no-password", f"--dbname={address}", *options]
    environment = os.environ | {"PGPASSWORD": info.password}
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        tool = subprocess.Popen(command, env=environment, stderr=complaints, **pipes)
        try:
            yield tool
            tool.communicate()
        finally:
            tool.kill()
            tool.wait()
        if tool.returncode:
            complaints.seek(0)
            raise CommandError(f"{name} failed ({tool.returncode}): {complaints.read(2000).strip()}")
