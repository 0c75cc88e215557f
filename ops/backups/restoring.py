"""Brings a backup back, into the empty folder that `ops.stack.empty_folder` holds for it."""

import os
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import redis
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db.migrations.loader import MigrationLoader

from articles.models import Article
from articles.pages.upkeep import delete_strays
from core.postgres import sql
from ops.backups import database, media
from ops.backups.archive import DUMP, LOCALE, Manifest, reading
from ops.stack.folder import DataFolder, write_private
from ops.stack.progress import step


def restore(path: Path, folder: DataFolder) -> Manifest:
    if not folder.unfinished_restore.exists():
        raise CommandError("Use ./run restore or upthread restore, which check that the folder is empty.")
    if tables := database.tables():
        raise CommandError(
            f"The database that DATABASE_URL names is not empty: it has the table {tables[0]}. "
            "Restore into a new one."
        )
    with reading(path) as (archive, manifest):
        _require_no_newer(path, manifest)
        _empty_caches()
        with step("Restoring the media and secrets"):
            media.copy_in(manifest.media, archive)
            _restore_files(archive, manifest, folder)
            os.sync()
        # Last, because it is the one step that could not be repeated on somebody else's server.
        with step("Restoring the database"), archive.open(DUMP) as dump:
            database.load(dump)
    folder.unfinished_restore.unlink()
    try:
        with step("Bringing the database up to date"):
            _catch_up()
    except Exception as error:
        raise CommandError(
            f"The backup is restored, but not brought up to date: {error}\n"
            "Once that is mended, run migrate and render_articles."
        ) from error
    return manifest


def _require_no_newer(path: Path, manifest: Manifest) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    known = {".".join(key) for name, migration in on_disk.items() for key in (name, *migration.replaces)}
    if unknown := set(manifest.migrations) - known:
        raise CommandError(
            f"{path} is from a newer release of Upthread, with the migration {min(unknown)}. "
            "Upgrade, and then restore it."
        )
    if manifest.postgres > (ours := database.major_version()):
        raise CommandError(
            f"{path} is from PostgreSQL {manifest.postgres}, and this server is the older {ours}. "
            f"Set DATABASE_URL to one with {manifest.postgres} or newer."
        )


def _empty_caches() -> None:
    """A Redis that outlived the database holds listings and sessions that the backup knows nothing of."""
    try:
        for address in {str(cache["LOCATION"]) for cache in settings.CACHES.values()}:
            # Not the site's own client, which gives up sooner than a full Redis can be emptied.
            with redis.Redis.from_url(address, socket_connect_timeout=10, socket_timeout=60) as server:
                server.flushdb()
    except redis.RedisError as error:
        raise CommandError(f"Cannot empty Redis: {error}") from error


def _restore_files(archive: ZipFile, manifest: Manifest, folder: DataFolder) -> None:
    for name in manifest.locale:
        (target := settings.DATA_DIR / "locale" / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(LOCALE + name) as source, target.open("wb") as file:
            shutil.copyfileobj(source, file)
    write_private(folder.secret_key, manifest.secret_key)
    lines = [
        "# The settings of the site that was backed up. Nothing loads this file: copy what still applies."
    ]
    lines += [f"{name}={shlex.quote(value)}" for name, value in manifest.settings.items()]
    write_private(folder.restored_settings, "".join(f"{line}\n" for line in lines))


def _catch_up() -> None:
    sql.rows("ANALYZE")  # a dump holds no statistics, and the plans for threads and listings need them
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    Article.objects.update(drawn_with="")  # the next start draws their pages
    delete_strays()
