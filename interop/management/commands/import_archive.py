from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from core import sql
from core.ids import Kind
from interop.archives.loader import load_comments, load_posts
from interop.archives.reader import read_rows
from interop.archives.report import Report
from interop.archives.staging import Staging
from search.backends.interface import SearchFailed
from search.rebuilding import begin_if_outdated
from votes.tally import tally_all

COMPRESSED = {".zst", ".gz", ".bz2", ".xz", ".zip"}


class Command(BaseCommand):
    help = "Load Reddit posts and comments from NDJSON dump files, given in any order. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--merge", action="store_true", help="also add to communities created on this site"
        )

    def handle(self, *, files: list[Path], merge: bool, **options: Any) -> None:
        for path in files:
            if path.suffix.lower() in COMPRESSED:
                raise CommandError(f"{path} is compressed. Unpack it first: only plain NDJSON can be read.")
        console = Console(file=self.stderr._out, markup=False, highlight=False, soft_wrap=True, emoji=False)
        with Progress(console=console) as progress, Staging() as staging:
            report = Report(warn=console.print, advance=lambda rows: progress.advance(storing, rows))
            for path in files:
                try:
                    with progress.open(path, "rb", description="Reading") as file:
                        staging.add_file(str(path), read_rows(file, str(path), report))
                except OSError as error:
                    raise CommandError(
                        f"Cannot read {path}: {error.strerror}. Nothing was imported."
                    ) from error
            distinct = staging.distinct_count()
            report.repeated = staging.count - distinct
            storing = progress.add_task("Storing", total=distinct)
            with suppress(SearchFailed):  # what is imported then waits in the outbox
                begin_if_outdated()
            load_posts(staging.rows(Kind.POST), report, merge=merge)
            load_comments(staging.rows(Kind.COMMENT), report, merge=merge)
        tally_all()
        sql.rows("ANALYZE posts_post, comments_comment, accounts_user")
        self.stdout.write(report.summary())
        if not report.posts + report.comments + report.already_here:
            raise CommandError(
                "Nothing was imported. The files need one JSON object on each line; see the reasons above."
            )
