"""The ASGI application, driven as uvicorn drives it, for what is hard to bring about over a socket."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection

from accounts.tokens import issue_token
from comments.live import hub, server
from core.postgres import sql
from tests.doors import Caller, work
from tests.live.site import eventually
from tests.streams import Reader, gist

pytestmark = pytest.mark.django_db(transaction=True)


class Client:
    """One connection. With `stall`, it stops reading after the stream's opening."""

    def __init__(self, live, post_id, *, method="GET", stall=False, address="10.0.0.1", **headers):
        self.status, self.parts, self.stall, self.gone = None, [], stall, asyncio.Event()
        scope = {"type": "http", "method": method, "path": f"/v1/posts/{post_id}/comments/subscribe"}
        scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]
        scope |= {"client": (address, 1), "server": ("testserver", 80)}
        self.loop = live.loop
        self.call = asyncio.run_coroutine_threadsafe(live.app(scope, self.receive, self.send), self.loop)
        eventually(lambda: self.parts)

    async def receive(self):
        await self.gone.wait()
        return {"type": "http.disconnect"}

    async def send(self, message):
        if message["type"] == "http.response.start":
            self.status = message["status"]
            return
        self.parts.append(message.get("body", b""))
        if self.stall and len(self.parts) > 1:
            await self.gone.wait()

    @property
    def events(self):
        return gist(Reader().events_in(b"".join(self.parts).decode().splitlines()))

    def leave(self):
        self.loop.call_soon_threadsafe(self.gone.set)
        self.call.result()


class Live:
    def __init__(self):
        self.app, self.loop = server.LiveServer(), asyncio.new_event_loop()
        self.app.threads = ThreadPoolExecutor(1)
        self.thread = threading.Thread(target=self.loop.run_forever)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *details):
        async def cancel_all():
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(cancel_all(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()
        for pool in (self.app.threads, self.app.hub.thread):
            pool.submit(lambda: connection.close()).result()
            pool.shutdown()

    @contextmanager
    def between_rounds(self):
        both = threading.Barrier(2)
        self.app.hub.thread.submit(lambda: (both.wait(), both.wait()))
        both.wait()
        try:
            yield
        finally:
            both.wait()


@pytest.fixture
def live(db, monkeypatch):
    monkeypatch.setattr(hub, "PAUSE", 0.01)
    with Live() as live:
        yield live


def cookie_of(caller):
    return {"cookie": f"sessionid={caller.cookies['sessionid'].value}"}


def say(caller, post_id, body):
    caller.comment(post_id, body)
    work()


@pytest.mark.slow
def test_many_watchers_share_one_reader_and_one_copy(live, post_id, author, no_rate_limits):
    def in_use():
        [(connections,)] = sql.rows(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        )
        return threading.active_count(), connections

    clients = [Client(live, post_id)]
    say(author, post_id, "One")
    eventually(lambda: clients[0].events)
    with_one = in_use()
    clients += [Client(live, post_id) for _ in range(20)]
    say(author, post_id, "Two")
    eventually(lambda: all(("comment", "Two") in client.events for client in clients))
    assert all(now <= before for now, before in zip(in_use(), with_one, strict=True))
    assert len({id(next(part for part in client.parts if b"Two" in part)) for client in clients}) == 1
    for client in clients:
        client.leave()
    eventually(lambda: not (live.app.hub.waiting or live.app.connections))


@pytest.mark.parametrize("loss", ["membership", "going private", "log-out", "token", "password"])
def test_losing_access_ends_the_stream_before_it_says_more(
    live, post_id, moderator, stranger, monkeypatch, loss
):
    monkeypatch.setattr(hub, "CHECK_EVERY", 3600)
    token, secret = issue_token(actor=stranger.user)
    if loss != "going private":
        moderator.api("PATCH", "communities/tea", {"access": "private"})
        moderator.api("PUT", "communities/tea/members/stranger")
    headers = {"authorization": f"Bearer {secret}"} if loss == "token" else cookie_of(stranger)
    client, staying = Client(live, post_id, **headers), Client(live, post_id, **cookie_of(moderator))
    say(moderator, post_id, "Before")
    eventually(lambda: client.events)
    change = {"oldPassword": "quiet harbour 42", "newPassword": "another harbour 43"}
    {
        "membership": lambda: moderator.api("DELETE", "communities/tea/members/stranger"),
        "going private": lambda: moderator.api("PATCH", "communities/tea", {"access": "private"}),
        "log-out": lambda: stranger.post("/accounts/logout/"),
        "token": lambda: stranger.api("DELETE", f"me/tokens/{token.pk}"),
        "password": lambda: Caller(stranger.user).api("PUT", "me/password", change),
    }[loss]()
    # A round ends an outdated session, and the event of that must not turn up while `work` counts them.
    with live.between_rounds():
        say(moderator, post_id, "After")
    eventually(lambda: client.call.done() and len(staying.events) == 2)
    assert client.events == [("comment", "Before")]


def test_a_quiet_stream_has_heartbeats_and_still_ends_with_access(live, post_id, moderator, monkeypatch):
    monkeypatch.setattr(hub, "HEARTBEAT_EVERY", 0.05)
    monkeypatch.setattr(hub, "CHECK_EVERY", 0.05)
    client = Client(live, post_id)
    eventually(lambda: client.parts.count(hub.HEARTBEAT) > 1)
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    eventually(client.call.done)


def test_a_client_that_stops_reading_is_given_no_more_and_is_dropped(live, post_id, author, monkeypatch):
    monkeypatch.setattr(server, "SLOWEST_SEND", 1)
    slow, quick = Client(live, post_id, stall=True), Client(live, post_id)
    for count, body in enumerate(("One", "Two", "Three"), 1):
        say(author, post_id, body)
        eventually(lambda count=count: len(quick.events) == count)
    eventually(slow.call.done)
    assert (len(slow.parts), quick.call.done(), sum(live.app.connections.values())) == (2, False, 1)


def test_a_client_has_only_so_many_connections(live, post_id, author, settings):
    settings.LIVE_CONNECTIONS = 2
    clients = [Client(live, post_id, **{"x-forwarded-for": f"10.1.0.{number}"}) for number in range(3)]
    assert [client.status for client in clients] == [200, 200, 429]
    assert b"2 threads at once" in clients[2].parts[0]
    assert Client(live, post_id, address="10.0.0.2").status == 200
    assert Client(live, post_id, **cookie_of(author)).status == 200, "an account has its own allowance"
    clients[0].leave()
    assert Client(live, post_id).status == 200


def test_only_reading_opens_a_stream(live, post_id):
    clients = [
        Client(live, post_id, method="HEAD"),
        Client(live, post_id, method="POST"),
        Client(live, "t3_1"),
    ]
    assert [(client.call.result(), client.status) for client in clients] == [
        (None, 200),
        (None, 405),
        (None, 404),
    ]
