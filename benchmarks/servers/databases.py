"""A PostgreSQL primary, and replicas that stream from it."""

import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import psycopg

from benchmarks.servers.machine import HOST, Server, machine
from ops.stack import postgres
from ops.stack.folder import DataFolder
from ops.stack.programs import programs_for
from ops.stack.sockets import free_port

PASSWORD = secrets.token_hex(16)


@dataclass
class Database(Server):
    port: int

    @property
    def url(self) -> str:
        return url_of(self)

    def ask(self, statement: str) -> list[tuple[Any, ...]]:
        folder = self.supervisor.folder.run
        with psycopg.connect(
            host=str(folder), port=self.port, user=postgres.ROLE, autocommit=True
        ) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []


def url_of(*databases: Database) -> str:
    hosts = ",".join(f"{HOST}:{database.port}" for database in databases)
    return f"postgres://{postgres.ROLE}:{PASSWORD}@{hosts}/{postgres.DATABASE}"


@contextmanager
def primary() -> Iterator[Database]:
    with _database() as database:
        rules = [f"host {kind} all {HOST}/32 scram-sha-256\n" for kind in ("all", "replication")]
        (database.supervisor.folder.postgres / "pg_hba.conf").write_text(
            "".join(["local all all trust\n", *rules])
        )
        database.start()
        database.ask(f"ALTER ROLE {postgres.ROLE} PASSWORD '{PASSWORD}'")
        yield database


@contextmanager
def replica_of(source: Database, *, synchronous: bool = False) -> Iterator[Database]:
    with _database(source) as database:
        database.start()
        if synchronous:
            source.ask("ALTER SYSTEM SET synchronous_standby_names = '*'")
            source.ask("SELECT pg_reload_conf()")
        yield database


@contextmanager
def _database(source: Database | None = None) -> Iterator[Database]:
    with machine() as supervisor:
        folder, port = supervisor.folder, free_port()
        programs = programs_for(folder)
        if source:
            copy = ["--pgdata", str(folder.postgres), "--dbname", source.url, "--checkpoint=fast"]
            subprocess.run([programs / "bin/pg_basebackup", *copy, "--write-recovery-conf"], check=True)
        usual = postgres.service(folder, programs, folder.run, durable=True)
        ready = [f"{programs}/bin/pg_isready", "-q", "-h", HOST, "-p", str(port)]
        service = replace(
            usual,
            command=[*usual.command, f"--listen_addresses={HOST}", f"--port={port}", "--wal_keep_size=1GB"],
            prepare=lambda: _forget_locks(folder),
            is_ready=lambda: subprocess.call(ready) == 0,
        )
        yield Database(supervisor, service, port)


def _forget_locks(folder: DataFolder) -> None:
    for lock in (folder.postgres / "postmaster.pid", *folder.run.glob(".s.PGSQL.*.lock")):
        lock.unlink(missing_ok=True)
