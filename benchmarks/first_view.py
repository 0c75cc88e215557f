"""What the first reader of a thread waits for."""

import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from django_redis import get_redis_connection

from benchmarks.calls import Call
from benchmarks.loads import Loads
from benchmarks.report import Row, Target
from benchmarks.stack import Site
from comments.threads.walk import SORTS

TRIES = 15


def first_views(site: Site, loads: Loads) -> Iterator[Row]:
    for sort in SORTS:
        calls = [loads.thread(post, f"?sort={sort}") for post in (loads.data.threads[0], loads.busiest)]
        tries = [
            [_milliseconds(site, replace(call, person=reader)) for call in calls]
            for reader in loads.readers[:TRIES]
        ]
        small, big = (median(side) for side in zip(*tries, strict=True))
        yield Row(
            f"First view of the big thread, {sort}",
            {"p50": big, "small_p50": small, "ratio": big / small},
            f"{big:.0f} ms, {big / small:.2f} × the small thread",
            [Target("ratio", "<", 2, "{} {} ×")],
            [Target("p50", "<", 60, "{} {} ms")],
        )


def _milliseconds(site: Site, call: Call) -> float:
    """With Redis empty. The reader is logged in, so nginx's cache is out of the way too."""
    get_redis_connection().flushdb()
    started = time.perf_counter()
    answer = call.send(site.port)
    taken = time.perf_counter() - started
    answer.checked()
    return taken * 1000
