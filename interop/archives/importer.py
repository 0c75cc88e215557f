"""An import, from its files to its report."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from core.postgres import sql
from interop.archives.compression import is_bundle
from interop.archives.loader import WRITES, Loader
from interop.archives.parsing import Parsed, parse_piece
from interop.archives.planning import plan
from interop.archives.progress import Progress
from interop.archives.reader import Unreadable, pieces_of
from interop.archives.report import Report
from interop.archives.staging import stage, staging
from interop.archives.workers import workers
from search.backends.interface import SearchFailed
from search.indexing import catch_up
from search.rebuilding import begin_if_outdated
from votes.tally import tally_all


class CannotImport(Exception):
    """Raised before anything is written."""


def import_archive(
    files: Sequence[Path],
    progress: Progress,
    *,
    wanted: Collection[str],
    merge: bool,
    dry_run: bool,
    jobs: int,
) -> Report:
    """`wanted` names communities in upper case, or none for all."""
    for path in files:  # now, and not after hours of reading the others
        with _reading(path):
            if is_bundle(path):
                raise Unreadable("unpack it first. Files can be plain, .zst, .gz, .bz2 or .xz")
            if not path.is_fifo():
                path.open("rb").close()
    report = Report([*map(str, files)], progress.say)
    with workers(jobs) as pool, nullcontext() if dry_run else _alone(), progress, staging():
        unescaped = set()
        for parsed in _parsed(files, pool, report, progress, wanted=wanted, most=2 * jobs):
            report.note_piece(parsed)
            unescaped |= {parsed.file} if parsed.is_unescaped else set()
            if parsed.staged:
                stage(parsed.staged)
        with progress.step("Sorting"):
            plan(wanted=wanted, merge=merge)
        report.note_plan()
        if not dry_run:
            with suppress(SearchFailed):  # what is imported then waits in the outbox
                begin_if_outdated()
            with progress.step("Storing", total := report.count(*WRITES)) as advance:
                Loader(pool, most=2 * jobs, advance=advance).load(total, unescaped=unescaped)
            tally_all()
            catch_up()
            sql.rows("ANALYZE (SKIP_LOCKED) posts_post, comments_comment, accounts_user")
    return report


def _parsed(
    files: Sequence[Path],
    pool: Executor,
    report: Report,
    progress: Progress,
    *,
    wanted: Collection[str],
    most: int,
) -> Iterator[Parsed]:
    pending: deque[Future[Parsed]] = deque()
    with progress.step("Reading", sum(path.stat().st_size for path in files)) as advance:
        for number, path in enumerate(files):
            with _reading(path), path.open("rb") as file:
                done = 0
                for piece in pieces_of(file, path, partial(report.damage.__setitem__, number)):
                    pending.append(pool.submit(parse_piece, piece, number, wanted))
                    if file.seekable():
                        advance(file.tell() - done)
                        done = file.tell()
                    # A long piece goes alone, or a few of them would fill the memory.
                    while len(pending) > (0 if len(piece.text or b"") > 2**22 else most):
                        yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, Unreadable) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise CannotImport(f"Cannot read {path}: {reason}.") from error


@contextmanager
def _alone() -> Iterator[None]:
    """A plan holds only while no other import changes what it was made from."""
    with sql.try_session_lock("import") as is_free:
        if not is_free:
            raise CannotImport("Another import is running. Start this one when that has finished.")
        yield
