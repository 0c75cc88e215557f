"""Loads the data into a running site and takes it through the scenarios."""

from collections.abc import Callable, Collection, Iterator

from rich.progress import Progress

from benchmarks import automod, first_view, footprint, plans, searching, wrk
from benchmarks.breaking_news import BreakingNews
from benchmarks.data import Loader, Size
from benchmarks.loads import Loads
from benchmarks.report import Row
from benchmarks.stack import Site
from benchmarks.throughput import Throughput
from benchmarks.watching import watching
from core.postgres import sql
from ops.stack.progress import console, step
from search.indexing import catch_up


def prepare(scale: int) -> Loads:
    wrk.program()
    with step("Loading the data"), Progress(console=console, transient=True) as progress:
        loader = Loader(Size().times(scale), lambda rows: advance(rows))
        task = progress.add_task("Posts, comments and votes", total=loader.rows)

        def advance(rows: int) -> None:
            before = progress.tasks[task].percentage // 20
            progress.advance(task, rows)
            if not console.is_terminal and progress.tasks[task].percentage // 20 > before:
                console.print(f"Loading the data ... {progress.tasks[task].percentage:.0f}%")

        loader.load()
    with step("Indexing it for search"):
        catch_up()
    with step("Counting karma, logging people in and vacuuming"):
        loader.settle()
        loads = Loads(loader)
        sql.rows("VACUUM ANALYZE")
        sql.rows("CHECKPOINT")
    return loads


def measure(site: Site, loads: Loads, *, only: Collection[str], seconds: int) -> Iterator[Row]:
    throughput = Throughput(site, loads, seconds)
    # Reads come first, while the big thread has exactly its stated size.
    scenarios: dict[str, Callable[[], Iterator[Row]]] = {
        "yardstick": throughput.yardstick,
        "logged-out": throughput.logged_out,
        "listings": throughput.listings,
        "thread": throughput.thread,
        "misses": throughput.misses,
        "first-view": lambda: first_view.first_views(site, loads),
        "weight": lambda: footprint.weight(site, loads),
        "votes": throughput.votes,
        "comments": throughput.comments,
        "autosaves": throughput.autosaves,
        "articles": throughput.article_pages,
        "breaking-news": BreakingNews(site, loads, seconds * 6).rows,
        "watchers": lambda: watching(site, loads, seconds * 6),
        "automod": automod.added_time,
        "memory": lambda: footprint.memory(site),
        "plans": lambda: plans.query_plans(loads),
        "search": lambda: searching.searches(site, loads),  # last, as it adds a million comments
    }
    for name in (name for name in scenarios if name in only):
        with console.status(f"Measuring: {name} ..."):
            for row in scenarios[name]():
                console.print(f"{row.name}: {row.result}")
                yield row
