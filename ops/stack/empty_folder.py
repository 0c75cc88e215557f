"""Keeps `restore` to an empty data folder, and empties it again if the restore does not finish."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ops.stack.folder import DataFolder, write_private
from ops.stack.progress import CannotStart
from ops.stack.stores import start_stores, supervising

# What a new file system has, and what a command such as `check` leaves without making a site.
HARMLESS = {"lost+found", "run", "logs", "secret_key"}


@contextmanager
def filling(folder: DataFolder) -> Iterator[None]:
    """Runs the stores, unmigrated and unannounced. The block removes `unfinished_restore` once it is done."""
    with ExitStack() as held:
        try:
            _require_empty(folder)  # before the locks too, so that they do not litter somebody's folder
            folder.create_folders()
            for name in ("site", "stores"):
                if not (lock := folder.try_lock(name)):
                    raise _in_use(folder)
                held.callback(lock.release)
            _require_empty(folder)
            key = folder.secret_key.read_text() if folder.secret_key.exists() else None
            folder.unfinished_restore.touch()
        except OSError as error:
            raise folder.unusable(error) from error
        held.callback(_undo_if_unfinished, folder, key)
        with supervising(folder) as (supervisor, sockets):
            _clear(folder)  # of a restore that was killed
            start_stores(supervisor, sockets)
            yield


def _require_empty(folder: DataFolder) -> None:
    if not folder.root.exists() or folder.unfinished_restore.exists():
        return
    if folder.stores_env.exists():
        raise _in_use(folder)
    found = {path.name for path in folder.root.iterdir()} - HARMLESS
    if "media" in found and not any((folder.root / "media").iterdir()):
        found.remove("media")
    if found:
        raise CannotStart(
            f"{folder.root} is not empty: it holds {', '.join(sorted(found)[:5])}. "
            "Move it aside, or restore into another --data-dir."
        )


def _in_use(folder: DataFolder) -> CannotStart:
    return CannotStart(f"{folder.root} is in use. Restore into an empty --data-dir.")


def _undo_if_unfinished(folder: DataFolder, earlier_key: str | None) -> None:
    if not folder.unfinished_restore.exists():
        return
    _clear(folder)
    if earlier_key is None:
        folder.secret_key.unlink(missing_ok=True)
    else:
        write_private(folder.secret_key, earlier_key)
    folder.unfinished_restore.unlink()


def _clear(folder: DataFolder) -> None:
    # Only the inside of `media`, which may be a mount or a link to another disk.
    whole = [folder.root / name for name in ("postgres", "postgres.new", "locale")]
    for path in (*whole, *(folder.root / "media").iterdir(), folder.restored_settings):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
