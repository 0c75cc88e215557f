from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from search import rebuilding
from search.backends.interface import SearchFailed, Subject
from search.documents import SOURCES


class Command(BaseCommand):
    help = "Rebuild the search index. Searches are answered meanwhile; if interrupted, the site finishes it."

    def handle(self, **options: Any) -> None:
        console = Console(file=self.stderr._out, markup=False, highlight=False)
        try:
            rebuilding.begin_if_outdated()
            rebuilding.begin()
            with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress:
                totals = [f"{subject}: {_follow(subject, progress):,}" for subject in SOURCES]
        except SearchFailed as error:
            raise CommandError(f"{error} Run this again once that is mended.") from error
        self.stdout.write(f"The search index is rebuilt ({', '.join(totals)}).")


def _follow(subject: Subject, progress: Progress) -> int:
    """A running site's worker does batches too, so progress is read from the position that they share."""
    rows = SOURCES[subject][0]._base_manager
    total, done, before = rows.count(), 0, rebuilding.START
    task = progress.add_task(subject.capitalize(), total=total)
    while (position := rebuilding.unfinished().get(subject)) is not None:
        step, before = rows.filter(pk__gt=before, pk__lte=position).count(), position
        progress.update(task, completed=(done := done + step))
        passes_a_tenth = done * 10 // (total or 1) > (done - step) * 10 // (total or 1)
        if passes_a_tenth and not progress.console.is_terminal:
            progress.console.print(f"{subject.capitalize()}: {done:,} of {total:,}")
        rebuilding.advance()
    progress.update(task, completed=total)
    return total
