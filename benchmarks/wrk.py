"""Drives a site on loopback with wrk."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import median

from benchmarks.calls import Call
from benchmarks.stack import HOST
from ops.stack.programs import installed

CONNECTIONS = 8
# Enough that a request on a schedule never has to wait for an earlier one.
SCHEDULED_CONNECTIONS = 100


@dataclass(frozen=True)
class Figures:
    answered: int
    seconds: float
    failed: int
    p50: float  # milliseconds
    p99: float

    @classmethod
    def together(cls, turns: Sequence["Figures"]) -> "Figures":
        """With the middle p50 and the worst p99."""
        answered, seconds, failed, p50s, p99s = zip(*map(astuple, turns), strict=True)
        return cls(sum(answered), sum(seconds), sum(failed), median(p50s), max(p99s))

    @property
    def rate(self) -> float:
        return self.answered / self.seconds


@dataclass(frozen=True)
class Run:
    process: subprocess.Popen[str]

    @property
    def is_going(self) -> bool:
        return self.process.poll() is None

    def figures(self) -> Figures:
        return Figures(**json.loads(self.process.communicate()[0].splitlines()[-1]))


def program() -> Path:
    return installed("wrk", ["wrk 4.*"], "wrk") / "bin/wrk"


@contextmanager
def sending(
    port: int, calls: Sequence[Call], *, seconds: int, rate: int = 0, count: int = 0
) -> Iterator[Run]:
    """Over and over, as fast as they are answered; or `count` of them, at a `rate`."""
    with tempfile.NamedTemporaryFile() as requests:
        requests.write(b"\0".join(call.on_the_wire() for call in calls))
        requests.flush()
        connections = SCHEDULED_CONNECTIONS if rate else CONNECTIONS
        options = ["--threads=1", f"--connections={connections}", f"--duration={seconds}", "--timeout=10"]
        script = [f"--script={Path(__file__).with_name('replay.lua')}", f"http://{HOST}:{port}/"]
        command = [str(program()), *options, *script, requests.name, str(rate), str(count)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield Run(process)
            finally:
                process.kill()
