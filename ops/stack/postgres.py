"""The site's own PostgreSQL server."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

from ops.stack import store_user, web
from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart
from ops.stack.supervisor import Service

ROLE = DATABASE = "upthread"
PORT = "5432"  # only names the socket file; given everywhere, so that a stray PGPORT changes nothing


def url(sockets: Path) -> str:
    return f"postgres://{ROLE}@/{DATABASE}?host={sockets}&port={PORT}"


def service(folder: DataFolder, programs: Path, sockets: Path, *, durable: bool) -> Service:
    if not folder.postgres.exists():
        _create_cluster(folder, programs)
    store_user.hand_over(folder.postgres)
    folder.postgres.chmod(0o700)
    # The caller has ended any earlier server, whose id may since have gone to another process.
    (folder.postgres / "postmaster.pid").unlink(missing_ok=True)
    options = {
        "listen_addresses": "",
        "port": PORT,
        "unix_socket_directories": sockets,
        "fsync": "on" if durable else "off",
        "max_connections": max(100, 2 * web.workers() + 60),  # during a reload, each web worker has a twin
        "jit": "off",  # compiling takes longer than any query here runs
        "random_page_cost": 1.1,
        "autovacuum_naptime": "10s",  # the delta and outbox tables turn over every second
        # A statement, and an error's details, can hold a password's hash or a session's key.
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
    }
    ready = [f"{programs}/bin/pg_isready", "-q", "-h", str(sockets), "-p", PORT, "-U", ROLE, "-d", DATABASE]
    return Service(
        name="postgres",
        command=[f"{programs}/bin/postgres", "-D", _reachable(folder.postgres)]
        + [f"--{name}={value}" for name, value in options.items()],
        stop_signal=signal.SIGINT,
        is_ready=lambda: subprocess.call(ready) == 0,
        popen={"cwd": folder.postgres, **store_user.popen_options()},
    )


def _create_cluster(folder: DataFolder, programs: Path) -> None:
    # Built aside and renamed, so that an interrupted first start leaves no half-made database.
    draft = folder.root / "postgres.new"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    store_user.hand_over(draft)
    data = ["-D", _reachable(draft)]
    # The builtin locale sorts the same after any upgrade of the operating system.
    locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=builtin"]
    for command, script in (
        (
            [
                f"{programs}/bin/initdb",
                *data,
                *locale,
                "--auth-local=trust",
                "--auth-host=reject",
                "-U",
                ROLE,
            ],
            "",
        ),
        ([f"{programs}/bin/postgres", "--single", *data, "postgres"], f"CREATE DATABASE {DATABASE}\n"),
    ):
        done = subprocess.run(
            command, input=script, cwd=draft, capture_output=True, text=True, **store_user.popen_options()
        )
        if done.returncode:
            raise CannotStart(f"Could not create the database in {draft}: {done.stderr.strip()}")
    draft.rename(folder.postgres)


def _reachable(cluster: Path) -> str:
    # The process enters its folder as root and then drops to a user who may not pass through the
    # folder's parents (/root, say). Linux's link to the working directory needs no such right.
    return "/proc/self/cwd" if os.geteuid() == 0 else str(cluster)
