"""Every request of a drill, and what became of it."""

import asyncio
import gzip
import json
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from benchmarks.servers.machine import HOST

GIVE_UP = 30


@dataclass
class Request:
    kind: str
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    method: str = "GET"
    body: dict[str, Any] | None = None
    who: str = ""
    must_hold: str = ""

    @property
    def is_read(self) -> bool:
        return self.method == "GET"

    def on_the_wire(self) -> bytes:
        body = json.dumps(self.body).encode() if self.body else b""
        headers = {"Host": HOST, "Accept-Encoding": "gzip", "Content-Type": "application/json"}
        headers |= {"Content-Length": str(len(body)), **self.headers}
        lines = [
            f"{self.method} {self.path} HTTP/1.0",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        return "\r\n".join([*lines, "", ""]).encode() + body


@dataclass
class Outcome:
    request: Request
    started: float
    seconds: float
    status: int  # 0 for no answer
    is_good: bool


async def send(request: Request, port: int) -> tuple[Outcome, str]:
    """A library's client would take more of the processor than the site does, at three times its load."""
    started, status, text = time.monotonic(), 0, ""
    with suppress(OSError, TimeoutError, IndexError, EOFError):
        async with asyncio.timeout(GIVE_UP):
            reader, writer = await asyncio.open_connection(HOST, port)
            with closing(writer):
                writer.write(request.on_the_wire())
                head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        text = (gzip.decompress(body) if b"Content-Encoding: gzip" in head else body).decode()
        status = int(head.split()[1])
    is_good = 200 <= status < 300 and request.must_hold in text
    return Outcome(request, started, time.monotonic() - started, status, is_good), text


class Outcomes(list[Outcome]):
    def between(self, start: float, end: float) -> "Outcomes":
        """Those that were under way at any time in between."""
        return Outcomes(one for one in self if one.started + one.seconds >= start and one.started < end)

    def of(self, *kinds: str) -> "Outcomes":
        return Outcomes(one for one in self if one.request.kind in kinds)

    @property
    def reads(self) -> "Outcomes":
        return Outcomes(one for one in self if one.request.is_read)

    @property
    def writes(self) -> "Outcomes":
        return Outcomes(one for one in self if not one.request.is_read)

    @property
    def good(self) -> "Outcomes":
        return Outcomes(one for one in self if one.is_good)

    @property
    def failed(self) -> "Outcomes":
        return Outcomes(one for one in self if not one.is_good)

    @property
    def share(self) -> float:
        """Per cent that succeeded. Of none, 0, so that no target is met by an idle load."""
        return 100 * len(self.good) / len(self) if self else 0

    def slowest(self, share: float = 1) -> float:
        times = sorted(one.seconds for one in self) or [0]
        return times[round(share * (len(times) - 1))]
