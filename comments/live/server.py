"""The ASGI application that holds the streams open.

Django's own ASGI handler would keep a thread and a database connection for each response. Here a request
passes once through Django, on one of two threads, and a watcher is then only a socket and two small tasks.
"""

import asyncio
import io
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from comments.live.api import EventStream
from comments.live.hub import Hub
from comments.live.news import opening
from comments.live.watchers import Watcher
from core.api.problems import problem
from core.metrics import LIVE_CONNECTIONS
from core.web.pages import READS

SLOWEST_SEND = 30  # seconds

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class LiveServer:
    def __init__(self) -> None:
        self.django = BaseHandler()
        self.django.load_middleware()
        self.threads = ThreadPoolExecutor(2, "requests")
        self.hub = Hub()
        self.connections: Counter[str] = Counter()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # In two steps, so that the request and its response are let go before the long wait.
        if (watcher := await self._answer(scope, send)) and await self._hold_open(watcher, receive, send):
            await send({"type": "http.response.body"})

    async def _answer(self, scope: Message, send: Send) -> Watcher | None:
        """Sends the whole answer, or only its head if there is a watcher to stream to."""
        response = await asyncio.get_running_loop().run_in_executor(self.threads, self._ask_django, scope)
        if isinstance(response, EventStream) and self._has_too_many(response.watcher.client):
            response = _refusal_of(response)
        headers = [(name.encode(), value.encode("latin-1")) for name, value in response.items()]
        await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
        if isinstance(response, EventStream) and scope["method"] == "GET":
            return response.watcher
        await send({"type": "http.response.body", "body": b"" if response.streaming else response.getvalue()})
        return None

    def _ask_django(self, scope: Message) -> HttpResponseBase:
        # Its body is never read, so it has no effect.
        if scope["method"] not in READS:
            return problem(405, _("A stream can only be read."), headers={"Allow": "GET, HEAD"})
        signals.request_started.send(LiveServer, scope=scope)
        try:
            return self.django.get_response(ASGIRequest(scope, io.BytesIO()))
        finally:
            signals.request_finished.send(LiveServer)

    def _has_too_many(self, client: str) -> bool:
        return settings.RATE_LIMITS_ON and self.connections[client] >= settings.LIVE_CONNECTIONS

    async def _hold_open(self, watcher: Watcher, receive: Receive, send: Send) -> bool:
        """True if it is for us to end the stream, and False if the client has gone or stopped reading."""
        client = watcher.client
        self.connections[client] += 1
        LIVE_CONNECTIONS.inc()
        sending = asyncio.create_task(self._send_news(watcher, send))
        leaving = asyncio.create_task(_until_disconnected(receive))
        try:
            await asyncio.wait([sending, leaving], return_when=asyncio.FIRST_COMPLETED)
            return sending.done() and sending.result()
        except asyncio.CancelledError:  # the server is stopping
            return False
        finally:
            sending.cancel()
            leaving.cancel()
            LIVE_CONNECTIONS.dec()
            self.connections[client] -= 1
            if not self.connections[client]:
                del self.connections[client]

    async def _send_news(self, watcher: Watcher, send: Send) -> bool:
        text: bytes | None = opening(watcher.place.position)
        with suppress(TimeoutError):
            while text is not None:
                async with asyncio.timeout(SLOWEST_SEND):
                    await send({"type": "http.response.body", "body": text, "more_body": True})
                text = await self.hub.next_for(watcher)
        return text is None


def _refusal_of(stream: EventStream) -> HttpResponseBase:
    message = _("You are watching {most} threads at once, which is the limit. Close one first.")
    refusal = problem(429, message.format(most=settings.LIVE_CONNECTIONS), headers={"Retry-After": "30"})
    for name, value in stream.items():  # what the middleware has added
        refusal.setdefault(name, value)
    return refusal


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
