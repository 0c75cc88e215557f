"""The site's own processes fail, or are given too much."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import psutil

from benchmarks.drill.ledger import Outcomes
from benchmarks.drill.load import RATE
from benchmarks.drill.rig import Rig
from benchmarks.drill.rounds import ALL_READS, ALL_WRITES, Round, seconds_until
from benchmarks.report import Row, Target
from benchmarks.servers.machine import frozen

# Each stops a worker half way through a batch: at the karma of the tally, or at writing notices.
IN_THE_TALLY = "SELECT FROM accounts_user FOR NO KEY UPDATE"
IN_THE_NOTICES = "LOCK inbox_notice IN SHARE MODE"
BLOCKED = "SELECT FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid)) AND query LIKE %s"
A_MINUTE = 60
NORMAL = 0.5  # seconds; at the usual rate, no request takes so long
CAUGHT = Target("caught", "=", 1, "stopped mid-batch")


def worker_faults(turn: Round) -> Iterator[Row]:
    rig, caught = turn.rig, []
    with turn.fault():
        for lock, statement in ((IN_THE_TALLY, "%FOR NO KEY UPDATE"), (IN_THE_NOTICES, "%inbox_notice%")):
            with _mid_batch(rig, lock, statement) as is_caught:
                caught.append(is_caught)
                for name in ("worker-fast", "worker-slow"):
                    rig.process(name).kill()
            turn.hold()
    yield turn.row("Workers killed mid-batch, twice", "", [ALL_READS, ALL_WRITES, CAUGHT], caught=all(caught))

    with turn.fault(), ExitStack() as stopped:
        with _mid_batch(rig, IN_THE_TALLY, "%FOR NO KEY UPDATE") as is_caught:
            stopped.enter_context(frozen(rig.process("worker-fast"), rig.process("worker-slow")))
        time.sleep(A_MINUTE)
    yield turn.row(
        "Workers frozen mid-batch for a minute",
        "slowest write {slowest:.1f} s",
        [ALL_READS, ALL_WRITES, CAUGHT],
        caught=is_caught,
        slowest=turn.during.writes.slowest(),
    )


@contextmanager
def _mid_batch(rig: Rig, lock: str, statement: str) -> Iterator[bool]:
    with rig.connect() as holder, rig.connect() as watcher, holder.transaction():
        holder.execute(lock)
        waited = seconds_until(
            lambda: watcher.execute(BLOCKED, [holder.info.backend_pid, statement]).rowcount, 30
        )
        yield waited < 30


def web_faults(turn: Round) -> Iterator[Row]:
    rig, kills = turn.rig, 3
    with turn.fault():
        for _ in range(kills):
            rig.process("web").children()[0].kill()
            time.sleep(turn.seconds / kills)
    yield turn.row(
        f"A web worker killed, {kills} times", "{failed} failed", [Target("failed", "≤", kills, "one each")]
    )
    with turn.fault():
        _until_replaced(rig, lambda: rig.process("web").kill())
    yield turn.row("gunicorn’s master killed", "", [ALL_READS, ALL_WRITES])
    with turn.fault():
        _until_replaced(rig, lambda: rig.process("web").send_signal(signal.SIGHUP))
        _until_replaced(rig, lambda: rig.launcher.process.send_signal(signal.SIGUSR1))
    yield turn.row("gunicorn reloaded, then the whole site", "", [ALL_READS, ALL_WRITES])


def _until_replaced(rig: Rig, act: Callable[[], object]) -> None:
    workers = rig.process("web").children()
    act()
    if psutil.wait_procs(workers, timeout=A_MINUTE)[1]:
        raise SystemExit("The drill has stopped: the old web workers were not replaced.")


def overload(turn: Round) -> Iterator[Row]:
    load, lasts = turn.load, 3 * turn.seconds
    sustained = load.flat_out(turn.seconds)
    with turn.fault():
        load.rate = 3 * sustained
        time.sleep(lasts)
        load.rate = RATE
    middle, last = (_started(turn, turn.began + lasts * n / 3, lasts / 3).good.of("member") for n in (1, 2))
    slow = [one.started for one in turn.after if one.seconds > NORMAL or not one.is_good]
    yield turn.row(
        "Three times the sustainable load",
        "{offered:,.0f} a second against {sustained:,.0f}, of which {served:,.0f} served; 99% of 503s within "
        "{refusal:.2f} s; members’ pages {middle:.1f} s, then {last:.1f} s; normal after {normal:.1f} s",
        [
            Target("times", "≥", 2.9, "{} {} × offered"),
            Target("other_statuses", "=", 0, "only 503s"),
            Target("refusal", "<", 1, "within {1} s"),
            Target("growth", "<", 1.5, "a steady queue"),
            Target("normal", "<", 10, "normal within {1} s"),
        ],
        sustained=sustained,
        offered=(offered := len(_started(turn, turn.began, lasts)) / lasts),
        times=offered / sustained,
        served=len(_started(turn, turn.began, lasts).good) / lasts,
        other_statuses=sum(one.status != 503 for one in turn.during.failed),
        refusal=turn.during.failed.slowest(0.99),
        middle=middle.slowest(0.5),
        last=last.slowest(0.5),
        growth=last.slowest(0.5) / middle.slowest(0.5),
        normal=max(turn.ended, *slow) - turn.ended,
    )


def _started(turn: Round, start: float, seconds: float) -> Outcomes:
    return Outcomes(one for one in turn.load.outcomes if start <= one.started < start + seconds)
