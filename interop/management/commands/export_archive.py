from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from communities.models import OPEN_TO_READ, Community
from interop.archives.compression import is_bundle
from interop.archives.exporter import Export
from interop.archives.fields import community_name
from interop.archives.progress import Progress
from votes.tally import tally_all


class Command(BaseCommand):
    help = "Write a community's posts and comments as a dump that import_archive reads."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("community", metavar="COMMUNITY")
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="compressed if it ends .zst, .gz, .bz2 or .xz"
        )

    def handle(self, *, community: str, file: Path, **options: Any) -> None:
        if not (found := Community.objects.filter(name__iexact=community_name(community) or "").first()):
            raise CommandError(f"There is no community named {community!r}.")
        if is_bundle(file):
            raise CommandError(f"Cannot write {file}: it can be plain, .zst, .gz, .bz2 or .xz.")
        if file.exists() and not file.is_file():
            raise CommandError(f"Cannot write {file}: it is not an ordinary file.")
        tally_all()
        export = Export(found)
        total = export.posts.count() + export.comments.count()
        try:
            with Progress(self.stderr._out) as progress, progress.step("Writing", total) as advance:
                export.write(file, advance)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        counts = export.counts
        self.stdout.write(f"Posts exported: {counts['posts']:,}\nComments exported: {counts['comments']:,}")
        if counts["with files"]:
            self.stdout.write(f"Posts whose images or video are not included: {counts['with files']:,}")
        if counts["metered"]:
            self.stdout.write(
                f"Metered articles of which only the opening is included: {counts['metered']:,}"
            )
        if found.access not in OPEN_TO_READ:
            self.stdout.write(f"{found} is not public, so keep {file} private.")
