"""A crowd watches the big thread while it takes comments and votes, and others read ordinary pages."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, cycle, islice

import psutil

from benchmarks import wrk
from benchmarks.calls import Call
from benchmarks.crowd import stamp
from benchmarks.loads import Loads
from benchmarks.report import Row, Target
from benchmarks.stack import Site
from benchmarks.throughput import NONE_FAILING

WATCHERS = 5000
COMMENTS, VOTES, VIEWS = 10, 10, 20  # a second
GRACE = 3  # seconds for the last deliveries
TARGETS = [
    Target("delivery_p99", "<", 2000, "delivery p99 {} {:,} ms"),
    Target("memory", "<", 400, "live process {} {} MB"),
    Target("undelivered", "=", 0, "each comment to each watcher, in order"),
    Target("page_p99", "<", 1000, "pages p99 {} {:,} ms"),
    NONE_FAILING,
]


def watching(site: Site, loads: Loads, seconds: int) -> Iterator[Row]:
    [live] = [child for child in site.launcher.children() if "uvicorn" in child.cmdline()]
    comments, views = loads.comments(COMMENTS * seconds), VIEWS * seconds
    votes = [loads.vote(person, loads.random.choice(loads.best_comments), 1) for person in loads.writers]
    pages = [
        call
        for pair in zip(*map(loads.by_readers, (loads.thread(), loads.community())), strict=True)
        for call in pair
    ]
    with _crowd(site.port, loads) as crowd:
        psutil.cpu_percent()  # the next call measures from here
        with (
            wrk.sending(site.port, pages, seconds=seconds + GRACE, rate=VIEWS, count=views) as reading,
            wrk.sending(
                site.port, votes, seconds=seconds + GRACE, rate=VOTES, count=VOTES * seconds
            ) as voting,
        ):
            taken = _write(site.port, comments)
            busy, read, voted = psutil.cpu_percent(), reading.figures(), voting.figures()
        time.sleep(GRACE)
        memory = live.memory_info().rss / 1e6
        heard = json.loads(crowd.communicate()[0])
    delivered = sum(count for _, count in heard["delays"])
    figures = {
        **{f"delivery_p{share}": percentile(heard["delays"], share) for share in (50, 99)},
        "undelivered": abs(WATCHERS * len(comments) - delivered) + heard["faults"],
        "rate": len(comments) / taken,
        "memory": memory,
        "page_p99": read.p99,
        "failed": read.failed + voted.failed + views - read.answered,
        "busy": busy,
    }
    words = "{rate:.1f} comments/s, delivery p50 {delivery_p50:.0f} ms, p99 {delivery_p99:.0f} ms, "
    words += "{undelivered} missed, live process {memory:.0f} MB, pages p99 {page_p99:.0f} ms, "
    words += "{failed} failed, CPU {busy:.0f}% busy"
    rate = Target("rate", "≥", COMMENTS * 0.98, "{} {} comments/s")
    yield Row(f"{WATCHERS:,} watchers of one thread", figures, words.format(**figures), [*TARGETS, rate])


def percentile(counts: Sequence[Sequence[int]], share: int) -> float:
    """Of sorted values, each with the number of times that it occurred."""
    totals = list(accumulate(count for _, count in counts))
    reached = (
        value for (value, _), total in zip(counts, totals, strict=True) if total * 100 >= totals[-1] * share
    )
    return next(reached, float("inf"))


@contextmanager
def _crowd(port: int, loads: Loads) -> Iterator[subprocess.Popen[str]]:
    """All are sent markup, as pages are, and one in five is logged in."""
    path = f"/v1/posts/{loads.busiest.thing_id}/comments/subscribe?for=page"
    people = [one for person in loads.writers for one in (person, None, None, None, None)]
    # HTTP/1.0 has no chunks to take apart.
    calls = (Call(path, person).on_the_wire().replace(b"HTTP/1.1", b"HTTP/1.0") for person in people)
    with tempfile.NamedTemporaryFile() as requests:
        requests.write(b"\0".join(islice(cycle(calls), WATCHERS)))
        requests.flush()
        command = [sys.executable, "-P", "-m", "benchmarks.crowd", str(port), requests.name]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as crowd:
            try:
                if crowd.stdout:
                    crowd.stdout.readline()
                yield crowd
            finally:
                crowd.kill()


def _write(port: int, comments: list[Call]) -> float:
    """Sends them on schedule, each stamped just before it goes. Returns the seconds that this took."""
    started = time.monotonic()
    for number, call in enumerate(comments):
        time.sleep(max(0, started + number / COMMENTS - time.monotonic()))
        fields = call.fields or {}
        stamped = replace(call, fields=fields | {"body": f"{stamp(number)}\n\n{fields['body']}"})
        stamped.send(port).checked(votes_at_rest=False)
    return time.monotonic() - started
