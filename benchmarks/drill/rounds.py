"""One fault's round: calm, the fault, calm again, and the audit."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf

import psycopg

from benchmarks.drill import audit
from benchmarks.drill.ledger import Outcomes, Request
from benchmarks.drill.load import Load
from benchmarks.drill.rig import Rig
from benchmarks.report import Row, Target

CALM_BEFORE, CALM_AFTER = 3, 12
PATIENCE = 180
WAITING = ["votes_delta WHERE true", "core_outboxevent WHERE consumer IN ('inbox', 'listings')"]
SHARES = "{reads:.2f}% of {read_count:,} reads, {writes:.1f}% of {write_count:,} writes"
AUDIT = "caught up in {caught_up:.1f} s; {lost} of {audited:,} writes so far lost or doubled"
AUDITED = [
    Target("lost", "=", 0, "none lost or doubled"),
    Target("wrong_notices", "=", 0, "notices once each"),
    Target("recount", "=", 1, "recount passes"),
    Target("returned", "=", 0, "nothing removed returns"),
    Target("caught_up", "<", 60, "caught up in {} {} s"),
    Target("failing_for", "≤", 10, "all succeed within {1} s"),
]
ALL_READS = Target("reads", "=", 100, "every read")
ALL_WRITES = Target("writes", "=", 100, "every write")


def seconds_until(condition: Callable[[], object], patience: float = PATIENCE) -> float:
    started = time.monotonic()
    while time.monotonic() < started + patience:
        with suppress(psycopg.OperationalError):
            if condition():
                return time.monotonic() - started
        time.sleep(0.1)
    return inf


@dataclass
class Round:
    rig: Rig
    load: Load
    seconds: int  # that a fault lasts
    began: float = 0
    ended: float = 0
    figures: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def fault(self) -> Iterator[None]:
        with self.load.running():
            time.sleep(CALM_BEFORE)
            self.began = time.monotonic()
            yield
            self.ended = time.monotonic()
            self.figures["caught_up"] = self._catch_up()
            time.sleep(max(0, self.ended + CALM_AFTER - time.monotonic()))

    def hold(self) -> None:
        time.sleep(self.seconds)

    @property
    def during(self) -> Outcomes:
        return self.load.outcomes.between(self.began, self.ended)

    @property
    def after(self) -> Outcomes:
        return self.load.outcomes.between(self.ended, inf)

    def row(self, name: str, words: str, targets: list[Target], **figures: float) -> Row:
        whole = self.load.outcomes.between(self.began, inf)
        last_failure = max((one.started for one in whole.failed), default=self.ended)
        figures |= self.figures | {"reads": whole.reads.share, "writes": whole.writes.share}
        figures |= {
            "read_count": len(whole.reads),
            "write_count": len(whole.writes),
            "failed": len(whole.failed),
        }
        figures |= {"failing_for": max(0, last_failure - self.ended), **self._audit()}
        result = "; ".join(filter(None, [SHARES, words, AUDIT])).format(**figures)
        return Row(name, figures, result, targets + AUDITED)

    def _audit(self) -> dict[str, float]:
        def acknowledged() -> list[Request]:
            return [one.request for one in self.load.outcomes.writes.good]

        with self.rig.connect() as database:
            # Before the retries too: repeating a write would hide its loss.
            lost = audit.not_stored_once(acknowledged(), database.execute)
            self.load.retry_failed_writes()
            self._catch_up()
            lost = max(lost, audit.not_stored_once(acknowledged(), database.execute))
            notices = audit.wrong_notices(database.execute)
        returned, self.load.returned = self.load.returned, 0
        found = {"lost": lost, "audited": len(acknowledged()), "wrong_notices": notices, "returned": returned}
        return {**found, "recount": audit.recount_passes(self.rig)}

    def _catch_up(self) -> float:
        """The seconds until the counts and notices that are waiting now have been dealt with."""
        newest: list[int] = []

        def is_done() -> bool:
            with self.rig.connect() as database:
                newest[:] = newest or [
                    next(database.execute(f"SELECT max(id) FROM {rows}"))[0] for rows in WAITING
                ]
                older = [f"EXISTS (SELECT FROM {rows} AND id <= %s)" for rows in WAITING]
                return not next(database.execute(f"SELECT {' OR '.join(older)}", newest))[0]

        return seconds_until(is_done)
