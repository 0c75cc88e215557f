"""Runs a Django command against a data folder, whether or not its site is up."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart
from ops.stack.stores import adopt_settings, announce_stores, require_same_search, start_stores, supervising

NEED_NO_STORES = {"help", "version", "check", "diffsettings", "spectacular"}
ABOUT_MIGRATIONS = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}


def manage(folder: DataFolder, arguments: list[str]) -> int:
    from django.core.management import execute_from_command_line

    folder.create()
    os.environ["UPTHREAD_DATA_DIR"] = str(folder.root)
    if arguments[0] in NEED_NO_STORES or {"-h", "--help"} & set(arguments):
        adopt_settings(folder)
        execute_from_command_line(["upthread", *arguments])
        return 0
    with _stores(folder, migrate=arguments[0] not in ABOUT_MIGRATIONS):
        execute_from_command_line(["upthread", *arguments])
    return 0


@contextmanager
def _stores(folder: DataFolder, *, migrate: bool) -> Iterator[None]:
    """Borrow the stores from whoever runs them, or else run them until every borrower is done."""
    with (folder.run / "borrowers.lock").open("w") as borrowers:
        while not (lock := folder.try_lock("stores")):
            fcntl.flock(borrowers, fcntl.LOCK_SH)
            if folder.stores_env.exists():
                require_same_search(folder)
                adopt_settings(folder)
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
    from django.core.management import call_command
    from django.db import OperationalError

    django.setup()
    try:
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except OperationalError as error:
        raise CannotStart(f"Cannot use PostgreSQL: {error}") from error
