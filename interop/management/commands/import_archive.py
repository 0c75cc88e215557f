from argparse import ArgumentTypeError
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import psutil
from django.core.management.base import BaseCommand, CommandError, CommandParser

from interop.archives.fields import community_name
from interop.archives.importer import CannotImport, import_archive
from interop.archives.planning import Verdict
from interop.archives.progress import Progress

USUAL_JOBS = 3  # more would pass 500 MB
AGAIN = "What has been stored stays, and the same command carries on from there."


def community_names(typed: str) -> list[str]:
    names = [community_name(part) for part in typed.replace("+", ",").split(",")]
    if not all(names):
        raise ArgumentTypeError(f"{typed!r} is not a community's name, such as tea or r/tea")
    return [name for name in names if name]


class Command(BaseCommand):
    help = (
        "Load Reddit's posts and comments from dumps (plain, .zst, .gz, .bz2, .xz), saved threads and "
        "API pages, given in any order. Safe to interrupt and to repeat."
    )

    requires_system_checks = []  # they load every view, which takes a second and memory in each worker

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE")
        add("--community", action="extend", type=community_names, metavar="NAME", help="only it; repeatable")
        add("--dry-run", action="store_true", help="report what would happen, and write nothing")
        add("--merge", action="store_true", help="also add to communities created on this site")
        add(
            "--jobs",
            type=int,
            choices=range(1, 17),
            default=min(len(psutil.Process().cpu_affinity()), USUAL_JOBS),
            metavar="N",
            help="how many processes share the work (default: %(default)s)",
        )

    def handle(
        self, *, files: list[Path], community: Any, merge: bool, dry_run: bool, jobs: int, **options: Any
    ) -> None:
        typed = [community] if isinstance(community, str) else community or []
        wanted = {name.upper() for one in typed for name in community_names(one)}
        progress = Progress(self.stderr._out)
        try:
            report = import_archive(files, progress, wanted=wanted, merge=merge, dry_run=dry_run, jobs=jobs)
        except CannotImport as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        except BrokenProcessPool as error:
            raise CommandError(f"A worker process was killed. {AGAIN}") from error
        except KeyboardInterrupt:
            progress.say(f"Interrupted. {AGAIN}")
            raise
        if dry_run:
            self.stdout.write("This is a dry run, which writes nothing. An import would report:\n\n")
        self.stdout.write(report.summary())
        if not report.count(Verdict.NEW, Verdict.FILL, Verdict.TAKE_DOWN, Verdict.HERE):
            cause = "see the reasons above" if report.skipped else "the files hold no posts or comments"
            whose = f" of r/{', r/'.join(typed)}" if typed and not report.skipped else ""
            raise CommandError(f"Nothing was imported: {cause}{whose}.")
