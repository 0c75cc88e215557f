"""Writes a backup: the rows of one instant, and every file that they name."""

import os
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.management.base import CommandError
from django.db import transaction
from django.utils import timezone

from core.postgres import sql
from ops.backups import database, media
from ops.backups.archive import DUMP, LOCALE, Manifest, add_file, add_manifest, new_entry, writing
from ops.stack.progress import console, step
from ops.stack.stores import chosen_settings
from posts.consumers import DELETING_FILES


def take(path: Path) -> tuple[Path, Manifest]:
    """Returns where it was written. One that lacks files gets another name, so it replaces no whole one."""
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not a file. Name the file to write, such as backup.zip.")
    if "django_migrations" not in database.tables():
        raise CommandError("There is no site in the database to back up. Check DATABASE_URL.")
    # This transaction only holds the lock. It has no snapshot, so it keeps no dead rows alive.
    with transaction.atomic():
        sql.rows(database.BE_PATIENT)
        if not sql.try_lock(DELETING_FILES):
            console.print("Waiting for another backup, or a deletion of files, to finish ...")
            sql.lock(DELETING_FILES)
        draft = path.with_name(f".{path.name}.partial")
        draft.unlink(missing_ok=True)  # of a backup that was killed
        try:
            with writing(draft) as archive:
                manifest = _fill(archive)
            sql.rows("SELECT 1")  # fails if the connection has ended meanwhile, and with it the lock
            written = draft.replace(f"{path}.incomplete" if manifest.missing_media else path)
        finally:
            draft.unlink(missing_ok=True)
    _sync(path.parent)
    return written, manifest


def _fill(archive: ZipFile) -> Manifest:
    postgres, taken_at = database.major_version(), timezone.now()
    with step("Copying the database"), database.snapshot() as snapshot, new_entry(archive, DUMP) as entry:
        database.dump(snapshot, entry)
    with step("Copying the media"):
        missing = media.copy_out(snapshot.media, archive)
    manifest = Manifest(
        taken_at=taken_at.isoformat(timespec="seconds"),
        postgres=postgres,
        migrations=snapshot.migrations,
        secret_key=settings.SECRET_KEY,
        settings=chosen_settings(),
        locale=_add_translations(archive),
        media=[name for name in snapshot.media if name not in missing],
        missing_media=sorted(missing),
    )
    add_manifest(archive, manifest)
    return manifest


def _add_translations(archive: ZipFile) -> list[str]:
    folder = settings.DATA_DIR / "locale"
    walk = os.walk(folder, followlinks=True)
    names = sorted(str(Path(parent, name).relative_to(folder)) for parent, _, files in walk for name in files)
    for name in names:
        with (folder / name).open("rb") as file:
            add_file(archive, LOCALE + name, file)
    return names


def _sync(folder: Path) -> None:
    """Makes the renaming outlast a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
