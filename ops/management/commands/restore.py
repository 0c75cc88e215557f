from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError

from ops.backups.restoring import restore
from ops.stack.folder import DataFolder
from ops.stack.stores import site_settings


class Command(BaseCommand):
    help = "Bring a backup back into an empty data folder and, if DATABASE_URL is set, an empty database."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that backup wrote")

    def handle(self, *, file: Path, **options: Any) -> None:
        folder, ours = DataFolder(settings.DATA_DIR), site_settings()
        try:
            manifest = restore(file.expanduser(), folder)
        except OSError as error:
            raise CommandError(f"Could not restore into {folder.root}: {error}") from error
        except DatabaseError as error:
            raise CommandError(f"Cannot use PostgreSQL: {error}") from error
        say = self.stdout.write
        say(f"Restored the site as of {manifest.taken_at} into {folder.root}.")
        say(f"Media files: {len(manifest.media):,}.")
        if manifest.missing_media:
            say(f"Media files that were missing when the backup was taken: {len(manifest.missing_media):,}.")
        if manifest.settings:
            say(f"Its settings were not applied. Review them in {folder.restored_settings}.")
        if ours.get("UPTHREAD_SECRET_KEY", manifest.secret_key) != manifest.secret_key:
            say("UPTHREAD_SECRET_KEY is not the backup's key. Unset it, or everyone will be logged out.")
        if any(each.get("UPTHREAD_SEARCH_URL", "").strip() for each in (ours, manifest.settings)):
            say("A backup holds no OpenSearch index. If this site uses one, run reindex.")
