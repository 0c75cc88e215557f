"""The mixed load. It is sent on a schedule, however slowly it is answered."""

import asyncio
import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from random import Random

import uvloop

from benchmarks.drill.ledger import Outcome, Outcomes, Request, send
from benchmarks.drill.rig import Rig

RATE = 60  # requests a second
MIX = {
    "visitor": 30,
    "member": 25,
    "api": 10,
    "fleeting": 10,
    "vote": 16,
    "comment": 7,
    "post": 1.2,
    "removal": 0.8,
}
FLEETING = re.compile(r"Fleeting(\d+)x")
NGINX_KEEPS = 5


class Load:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.random, self.numbers = rig, Random(1), count()
        self.rate: float = RATE
        self.outcomes = Outcomes()
        self.voted: set[tuple[str, str]] = set()
        # Posts that are made in order to be removed, while they are being read.
        self.fleeting: list[tuple[str, str]] = []
        self.removals = 0
        self.removed_at: dict[str, float] = {}
        self.returned = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        stop = threading.Event()
        (thread := threading.Thread(target=lambda: uvloop.run(self._on_schedule(stop)))).start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def flat_out(self, seconds: float, connections: int = 16) -> float:
        """The requests a second that the site sustains."""

        async def keep_asking(until: float) -> None:
            while time.monotonic() < until:
                await self._send(self._next())

        async def together() -> None:
            await asyncio.gather(*(keep_asking(start + seconds) for _ in range(connections)))

        start = time.monotonic()
        uvloop.run(together())
        return len(self.outcomes.between(start, start + seconds).good) / seconds

    def retry_failed_writes(self) -> None:
        """As a careful client would: with the same key, since a write may have failed only in its answer."""
        done = {id(one.request) for one in self.outcomes.writes.good}
        left = {id(one.request): one.request for one in self.outcomes.writes if id(one.request) not in done}

        async def retry(requests: Iterator[Request]) -> None:
            for request in requests:
                await self._send(request)

        async def together(requests: Iterator[Request]) -> None:
            await asyncio.gather(*(retry(requests) for _ in range(4)))

        uvloop.run(together(iter(left.values())))

    async def _on_schedule(self, stop: threading.Event) -> None:
        due = time.monotonic()
        async with asyncio.TaskGroup() as under_way:
            while not stop.is_set():
                while due < time.monotonic():
                    under_way.create_task(self._send(self._next()))
                    due += 1 / self.rate
                await asyncio.sleep(0.005)

    async def _send(self, request: Request) -> None:
        outcome, text = await send(request, self.rig.port)
        self.outcomes.append(outcome)
        if outcome.is_good:
            self._learn(outcome, text)

    def _learn(self, outcome: Outcome, text: str) -> None:
        request = outcome.request
        if request.kind == "post":
            self.fleeting.append((FLEETING.findall(text)[0], json.loads(text)["postId"]))
        elif request.kind == "comment":
            self.rig.comments.append((json.loads(text)["postId"], json.loads(text)["commentId"]))
        elif request.kind == "removal":
            self.removed_at.setdefault(request.who, time.monotonic())
        elif request.kind == "fleeting":
            asked = outcome.started - (0 if request.headers else NGINX_KEEPS)
            self.returned += any(self.removed_at.get(mark, asked) < asked for mark in FLEETING.findall(text))

    def _next(self) -> Request:
        choose, number = self.random.choice, next(self.numbers)
        kind, member = self.random.choices([*MIX], [*MIX.values()])[0], choose(self.rig.members)
        page = choose([thread["permalink"] for thread in self.rig.threads] + ["/r/news/", "/r/news/top/"])
        post_id, comment_id = choose(self.rig.comments)
        once = member.as_bot | {"Idempotency-Key": str(number)}
        match kind:
            case "member":
                return Request(kind, page, member.as_browser, must_hold=f'data-js-user="{member.name}"')
            case "api":
                return Request(kind, f"/v1/posts/{post_id}/comments", member.as_bot, must_hold="commentId")
            case "fleeting" if lately := self.fleeting[max(0, self.removals - 4) : self.removals + 2]:
                path = choose(["/r/fleeting/new/", f"/v1/posts/{choose(lately)[1]}"])
                return Request(kind, path, choose([{}, member.as_bot]))
            case "vote" if (member.name, thing := choose([post_id, *[comment_id] * 3])) not in self.voted:
                self.voted.add((member.name, thing))
                return Request(
                    kind, f"/v1/votes/{thing}", member.as_bot, "PUT", {"dir": choose([1, -1])}, member.name
                )
            case "comment":
                body = {"body": f"Remark{number}x, on the news.", "parentId": choose([None, comment_id])}
                return Request(kind, f"/v1/posts/{post_id}/comments", once, "POST", body)
            case "post":
                # By someone who does not read them, since an author still sees a removed post.
                once |= self.rig.host.as_bot
                return Request(
                    kind, "/v1/communities/fleeting/posts", once, "POST", {"title": f"Fleeting{number}x"}
                )
            case "removal" if self.removals < len(self.fleeting):
                mark, post_id = self.fleeting[self.removals]
                self.removals += 1
                return Request(kind, f"/v1/removals/{post_id}", self.rig.host.as_bot, "PUT", who=mark)
        return Request("visitor", page, must_hold="Thread ")
