"""The scenarios that run as fast as eight connections can go, each beside the yardstick."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from random import Random
from statistics import mean

from articles.models import Version
from benchmarks import articles, wrk
from benchmarks.calls import Call, WrongAnswer
from benchmarks.loads import HEALTH, Loads
from benchmarks.report import Row, Target
from benchmarks.stack import Site, stock_twin
from comments.models import Comment
from core.models import OutboxEvent
from core.postgres import sql

NONE_FAILING = Target("failed", "=", 0, "none failing")
SPOT_CHECKS_A_SECOND = 4
TURN = 2  # seconds


def share(bound: float) -> Target:
    return Target("share", "≥", bound, "{} {:.0%}" if bound < 1 else "{} {:g} ×")


def p99(milliseconds: int, figure: str = "p99") -> Target:
    return Target(figure, "<", milliseconds, f"{figure.replace('_', ' ')} {{}} {{:g}} ms")


@dataclass
class Throughput:
    site: Site
    loads: Loads
    seconds: int

    def __post_init__(self) -> None:
        self.random = Random(3)

    def yardstick(self) -> Iterator[Row]:
        """In turns with its twin, so that a slow spell of the machine falls on both."""
        with stock_twin() as twin:
            turns = [[self._health(port) for port in (self.site.port, twin)] for _ in range(4)]
        ours, stock = (mean(figures.rate for figures in side) for side in zip(*turns[1:], strict=True))
        result = f"{ours:,.0f}/s, {ours / stock:.0%} of the {stock:,.0f}/s with stock middleware"
        figures = {**asdict(turns[-1][0]), "rate": ours, "stock_rate": stock, "share": ours / stock}
        yield Row("Yardstick: /healthz", figures, result, [share(0.7)])

    def logged_out(self) -> Iterator[Row]:
        targets = [share(4)], [Target("rate", "≥", 20_000, "{} {:,}/s")]
        yield self._reads("Logged out: popular", [self.loads.listing("/r/popular/")], *targets)
        yield self._reads("Logged out: big thread", [self.loads.thread()], *targets)

    def listings(self) -> Iterator[Row]:
        for name, call in (("community", self.loads.community()), ("home", self.loads.listing("/"))):
            yield self._reads(f"Logged in: {name}", self.loads.by_readers(call), [share(0.15)], [share(0.3)])

    def thread(self) -> Iterator[Row]:
        for name, call in (("page", self.loads.thread()), ("/v1", self.loads.tree())):
            calls = self.loads.by_readers(call)
            yield self._reads(f"Logged in: big thread, {name}", calls, [share(0.1)], [share(0.2)])

    def misses(self) -> Iterator[Row]:
        calls = self.loads.everything()
        yield self._reads("Logged in: everything, evenly", calls, [share(0.03), p99(300)], [share(0.06)])

    def votes(self) -> Iterator[Row]:
        for name, api in (("/v1", True), ("page", False)):
            calls, must = self.loads.votes(api=api), [share(0.12), p99(100)]
            yield self._writes(f"Votes on one post, {name}", calls, _changes_made, must, [share(0.2)])

    def comments(self) -> Iterator[Row]:
        stored = Comment.objects.filter(post=self.loads.busiest).count
        for name, api in (("/v1", True), ("page", False)):
            calls = self.loads.comments(len(self.loads.writers), api=api)
            yield self._writes(f"Comments in one thread, {name}", calls, stored, [share(0.05)], [share(0.08)])

    def autosaves(self) -> Iterator[Row]:
        writing = articles.Writing(self.loads, saves=2 + 3 * self.seconds)
        must = [share(0.1), Target("bytes", "<", 300, "body {} {} bytes")]
        row = self._writes("Autosaves on a 30 KB draft", writing.calls, Version.objects.count, must, [])
        writing.check()
        largest = max(len(call.body) for call in writing.calls)
        result = f"{row.result}, bodies up to {largest} bytes"
        yield replace(row, figures=row.figures | {"bytes": largest}, result=result)

    def article_pages(self) -> Iterator[Row]:
        calls = articles.pages(self.loads)
        while OutboxEvent.objects.filter(consumer="article pages", parked=False).exists():
            time.sleep(0.2)  # the workers' share of publishing must not slow the yardstick
        yield self._reads("Article pages", calls, [share(4)], [])

    def _reads(self, name: str, calls: Sequence[Call], must: list[Target], aim: list[Target]) -> Row:
        # The warm-up goes backwards, so that a load of misses does not begin with hits.
        self._send(calls[::-1], seconds=2)
        turns: list[wrk.Figures] = []
        yardsticks = [self._health(self.site.port, seconds=1).rate]
        # In turns with the yardstick, so that a slow spell of the machine falls on both.
        for _ in range(math.ceil(self.seconds / TURN)):
            sent = sum(turn.answered + wrk.CONNECTIONS for turn in turns) % len(calls)
            with wrk.sending(self.site.port, [*calls[sent:], *calls[:sent]], seconds=TURN) as run:
                while run.is_going:
                    self.random.choice(calls).send(self.site.port).checked()
                    time.sleep(1 / SPOT_CHECKS_A_SECOND)
                turns.append(run.figures())
            yardsticks.append(self._health(self.site.port, seconds=1).rate)
        return _row(name, wrk.Figures.together(turns), mean(yardsticks), must, aim)

    def _writes(
        self,
        name: str,
        calls: Sequence[Call],
        stored: Callable[[], int],
        must: list[Target],
        aim: list[Target],
    ) -> Row:
        # Each person's last call is the warm-up, so that their first is a change.
        for call in calls[-len(self.loads.writers) :]:
            call.send(self.site.port).checked(votes_at_rest=False)
        before, stored_before = self._health(self.site.port), stored()
        figures = self._send(calls, seconds=self.seconds)
        time.sleep(1.5)  # the workers' share of the load must not slow the yardstick
        row = _row(name, figures, mean([before.rate, self._health(self.site.port).rate]), must, aim)
        # wrk hangs up on its last requests, which may still be stored.
        if (
            not 0
            <= (written := stored() - stored_before) - figures.answered + figures.failed
            <= wrk.CONNECTIONS
        ):
            raise WrongAnswer(f"{name}: {figures.answered:,} were answered, and {written:,} stored.")
        return row

    def _health(self, port: int, *, seconds: int = TURN) -> wrk.Figures:
        HEALTH.send(port).checked()
        with wrk.sending(port, [HEALTH], seconds=seconds) as run:
            if (figures := run.figures()).failed:
                raise WrongAnswer(f"/healthz failed {figures.failed} times.")
        return figures

    def _send(self, calls: Sequence[Call], *, seconds: int) -> wrk.Figures:
        with wrk.sending(self.site.port, calls, seconds=seconds) as run:
            return run.figures()


def _row(name: str, figures: wrk.Figures, yardstick: float, must: list[Target], aim: list[Target]) -> Row:
    part = figures.rate / yardstick
    result = f"{figures.rate:,.0f}/s, {f'{part:.1%}' if part < 1 else f'{part:.1f} ×'}"
    result += f", p50 {figures.p50:.1f} ms, p99 {figures.p99:.0f} ms"
    result += f", {figures.failed} failed" if figures.failed else ""
    found = {**asdict(figures), "rate": figures.rate, "yardstick": yardstick, "share": part}
    return Row(name, found, result, [*must, NONE_FAILING], aim)


def _changes_made() -> int:
    """Every vote that changes anything writes one delta."""
    return int(sql.rows("SELECT pg_sequence_last_value(pg_get_serial_sequence('votes_delta', 'id'))")[0][0])
