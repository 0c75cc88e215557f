"""Redis and PostgreSQL fail."""

import signal
import time
from collections.abc import Iterator

import redis

from benchmarks.drill.ledger import Outcomes
from benchmarks.drill.rounds import ALL_READS, ALL_WRITES, Round, seconds_until
from benchmarks.report import Row, Target
from benchmarks.servers.machine import frozen

TYPED = "A reply that took a while to write."
WITHOUT_REDIS = [
    ALL_READS,
    ALL_WRITES,
    Target("slowest", "<", 1, "each within {1} s"),
    Target("slowest_after", "<", 1, "no stampede"),
    Target("sets", "≥", 1, "listings rebuilt"),
]
WRITES_RETURN = "503s within {slowest_failure:.2f} s; writes back in {failing_for:.1f} s"
FAIL_FAST = [
    Target("other_statuses", "=", 0, "only 503s"),
    Target("slowest_failure", "<", 1, "within {1} s"),
]


def redis_faults(turn: Round) -> Iterator[Row]:
    rig = turn.rig
    with turn.fault(), redis.Redis.from_url(rig.store("REDIS_URL")) as client:
        for _ in range(turn.seconds // 2):
            time.sleep(2)
            client.flushall()
    yield _redis_row(turn, "Redis flushed every 2 s")
    with turn.fault(), frozen(rig.launcher.process):  # which would start it again at once
        rig.process("redis").kill()
        turn.hold()
    yield _redis_row(turn, "Redis killed")
    with turn.fault(), frozen(rig.process("redis")):
        turn.hold()
    yield _redis_row(turn, "Redis frozen")


def postgres_killed(turn: Round) -> Iterator[Row]:
    rig, member = turn.rig, turn.rig.members[0]
    with turn.fault(), frozen(rig.launcher.process):
        rig.process("postgres").send_signal(signal.SIGKILL)
        turn.hold()
        reply = rig.http.post(
            f"/things/{rig.threads[0]['postId']}/reply/", headers=member.as_browser, data={"body": TYPED}
        )
    failed = turn.load.outcomes.between(turn.began, time.monotonic()).failed
    yield turn.row(
        "PostgreSQL killed with -9",
        "{visitors:.1f}% of visitors’ pages; " + WRITES_RETURN,
        [
            Target("visitors", "=", 100, "every visitor’s page"),
            *FAIL_FAST,
            Target("kept", "=", 1, "text kept"),
        ],
        visitors=turn.during.of("visitor").share,
        other_statuses=sum(one.status != 503 for one in failed),
        slowest_failure=failed.slowest(),
        kept=reply.status_code == 503 and TYPED in reply.text and "Try again" in reply.text,
    )


def primary_lost(turn: Round) -> Iterator[Row]:
    primary, replica = turn.rig.databases
    with turn.fault():
        primary.kill()
        turn.hold()
        replica.ask("SELECT pg_promote(wait => false)")
        seconds_until(lambda: replica.ask("SELECT pg_is_in_recovery()") == [(False,)])
    failed = turn.load.outcomes.between(turn.began, time.monotonic()).failed
    yield turn.row(
        "Primary lost, replica promoted",
        WRITES_RETURN,
        [ALL_READS, *FAIL_FAST],
        other_statuses=sum(one.status != 503 for one in failed),
        slowest_failure=failed.slowest(),
    )


def _redis_row(turn: Round, name: str) -> Row:
    with redis.Redis.from_url(turn.rig.store("REDIS_URL")) as client:
        sets = len(client.keys("listing:*"))
    return turn.row(
        name,
        "slowest {slowest:.2f} s, and {slowest_after:.2f} s afterwards",
        WITHOUT_REDIS,
        slowest=turn.during.slowest(),
        slowest_after=Outcomes(one for one in turn.after if one.started > turn.ended).slowest(),
        sets=sets,
    )
