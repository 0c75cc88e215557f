from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError
from rich.filesize import decimal

from ops.backups.taking import take

MOST_LISTED = 20


class Command(BaseCommand):
    help = "Write a consistent copy of the database, media and secrets to one file. Safe while the site runs."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, help="the zip file to write; it is replaced only by a whole one"
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            written, manifest = take(file.expanduser().resolve())
        except OSError as error:
            raise CommandError(f"Could not write the backup {file}: {error}") from error
        except DatabaseError as error:
            raise CommandError(f"No backup was written, because PostgreSQL failed: {error}") from error
        if missing := manifest.missing_media:
            for name in missing[:MOST_LISTED]:
                self.stderr.write(f"Missing: {name}")
            raise CommandError(
                f"Media files that the storage does not have: {len(missing):,}. Check its settings. "
                f"Everything else is in {written}, which can be restored."
            )
        size = decimal(written.stat().st_size)
        self.stdout.write(f"Backed up to {written} ({size}; media files: {len(manifest.media):,}).")
        self.stdout.write("It holds the site's secrets and private messages, so keep it private.")
