"""The one reader that serves all the watchers in a process.

Nothing is queued for anybody. A watcher takes part in a round only once it has taken what the last one gave
it, so a slow one falls behind in the thread's history and not in this process's memory.
"""

import asyncio
import logging
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.core import signals

from comments.live.rounds import next_round
from comments.live.watchers import Watcher
from core.outages import OUTAGES

logger = logging.getLogger(__name__)

PAUSE = 0.2  # seconds between rounds
PAUSE_AFTER_FAILURE = 1
CHECK_EVERY = 2  # for lost access, when there is no news to check it for
HEARTBEAT_EVERY = 15
HEARTBEAT = b": still here\n\n"


class Hub:
    def __init__(self) -> None:
        self.waiting: dict[Watcher, asyncio.Future[bytes | None]] = {}
        self.thread = ThreadPoolExecutor(1, "rounds")
        self.reader: asyncio.Task[None] | None = None

    async def next_for(self, watcher: Watcher) -> bytes | None:
        """None when the stream has to end."""
        self.reader = self.reader or asyncio.create_task(self._read())
        self.waiting[watcher] = asyncio.get_running_loop().create_future()
        try:
            return await self.waiting[watcher]
        finally:
            del self.waiting[watcher]

    async def _read(self) -> None:
        checked = heartbeat = time.monotonic()
        while True:
            await asyncio.sleep(PAUSE)
            if not (ready := {watcher: one for watcher, one in self.waiting.items() if not one.done()}):
                continue
            if check_anyway := (now := time.monotonic()) > checked + CHECK_EVERY:
                checked = now
            texts = await self._round(ready, check_anyway)
            if now > heartbeat + HEARTBEAT_EVERY:
                texts, heartbeat = dict.fromkeys(ready, HEARTBEAT) | texts, now
            for watcher, text in texts.items():
                if not ready[watcher].done():
                    ready[watcher].set_result(text)

    async def _round(self, watchers: Collection[Watcher], check_anyway: bool) -> dict[Watcher, bytes | None]:
        try:
            work = partial(_as_a_request, watchers, check_anyway)
            return await asyncio.get_running_loop().run_in_executor(self.thread, work)
        except OUTAGES as error:
            logger.warning("Live threads are waiting: %s", error)
        except Exception:
            logger.exception("A round of live threads failed")
        await asyncio.sleep(PAUSE_AFTER_FAILURE)
        return {}


def _as_a_request(watchers: Collection[Watcher], check_anyway: bool) -> dict[Watcher, bytes | None]:
    """The signals have Django replace a broken connection, and the caches catch up."""
    signals.request_started.send(Hub)
    try:
        return next_round(watchers, check_anyway=check_anyway)
    finally:
        signals.request_finished.send(Hub)
