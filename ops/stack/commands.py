"""Runs a Django command against a data folder, whether or not its site is up."""

import fcntl
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from core import environment
from ops.stack.empty_folder import filling
from ops.stack.folder import DataFolder
from ops.stack.programs import programs_for
from ops.stack.progress import CannotStart, console
from ops.stack.stores import announce_stores, require_same_search, start_stores, supervising

NEED_NO_STORES = {"version", "check", "diffsettings", "spectacular"}
ABOUT_MIGRATIONS = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}


def manage(folder: DataFolder, arguments: list[str]) -> int:
    from django.core.management import execute_from_command_line

    os.environ["UPTHREAD_DATA_DIR"] = str(folder.root)
    with _surroundings(folder, arguments):
        execute_from_command_line(["upthread", *arguments])
    return 0


def _surroundings(folder: DataFolder, arguments: list[str]) -> AbstractContextManager[None]:
    command, wants_help = arguments[0], {"-h", "--help"} & set(arguments)
    if wants_help or command == "help":
        return nullcontext()
    if command == "restore":
        return filling(folder)
    if command == "backup":
        _require_site(folder)
    if command in NEED_NO_STORES:
        folder.create()
        environment.adopt(folder.stores_env)
        return nullcontext()
    if not _has_database(folder):
        _require_command(command)
        console.print(f"There is no site in {folder.root} yet, so an empty one is being made.")
    folder.create()
    if command == "dbshell":
        os.environ["PATH"] = f"{programs_for(folder)}/bin{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    # A backup changes nothing, so one that is taken just after a pull is still of the release before.
    return _stores(folder, migrate=command not in {*ABOUT_MIGRATIONS, "backup"})


def _has_database(folder: DataFolder) -> bool:
    try:
        return bool(os.environ.get("DATABASE_URL")) or folder.postgres.exists() or folder.stores_env.exists()
    except OSError as error:
        raise folder.unusable(error) from error


def _require_command(command: str) -> None:
    """Or a misspelt `restore` would fill the folder. Asked elsewhere: Django reads its settings only once."""
    asking = [sys.executable, "-P", "-m", "django", "help", "--commands"]
    answer = subprocess.run(asking, capture_output=True, text=True)
    if answer.returncode:
        raise CannotStart(answer.stderr.strip())
    if command not in answer.stdout.split():
        raise CannotStart(f"There is no command {command!r}. --help lists them.")


def _require_site(folder: DataFolder) -> None:
    """Any other command makes a new site of a mistyped folder, and its backup would look like a real one."""
    try:
        has_key = os.environ.get("UPTHREAD_SECRET_KEY") or folder.secret_key.exists()
    except OSError as error:
        raise folder.unusable(error) from error
    if not (has_key and _has_database(folder)):
        raise CannotStart(
            f"There is no site in {folder.root} to back up. Check --data-dir, and DATABASE_URL if it has one."
        )


@contextmanager
def _stores(folder: DataFolder, *, migrate: bool) -> Iterator[None]:
    """Borrow the stores from whoever runs them, or else run them until every borrower is done."""
    with (folder.run / "borrowers.lock").open("w") as borrowers:
        while not (lock := folder.try_lock("stores")):
            fcntl.flock(borrowers, fcntl.LOCK_SH)
            if folder.stores_env.exists():
                require_same_search(folder)
                environment.adopt(folder.stores_env)
                yield
                return
            fcntl.flock(borrowers, fcntl.LOCK_UN)
            time.sleep(0.2)
        try:
            with supervising(folder) as (supervisor, sockets):
                start_stores(supervisor, sockets)
                if migrate:
                    _migrate()
                announce_stores(folder)
                try:
                    yield
                finally:
                    fcntl.flock(borrowers, fcntl.LOCK_EX)
        finally:
            lock.release()


def _migrate() -> None:
    import django
    from django.core.management import CommandError, call_command
    from django.db import OperationalError

    django.setup()
    from ops.preflight import require_usable_postgres

    try:
        require_usable_postgres()
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except CommandError as error:
        raise CannotStart(str(error)) from error
    except OperationalError as error:
        raise CannotStart(f"Cannot use PostgreSQL: {error}") from error
