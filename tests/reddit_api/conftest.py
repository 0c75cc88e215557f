"""Real PRAW, over HTTP on loopback, to a server that shares the test's transaction."""

import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import praw
import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connections

from interop.oauth.models import AccessToken
from tests.factories import PASSWORD


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *details):
        pass


@pytest.fixture
def server(db, settings, monkeypatch):
    """Its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.RATE_LIMITS_ON = settings.SCREENING_ON = False
    shared = connections["default"]
    shared.inc_thread_sharing()
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    site = WSGIHandler()

    def application(environ, start_response):
        connections["default"] = shared
        # Django's test client connects these again after each of its own requests.
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)
        return [*site(environ, start_response)]

    with make_server("127.0.0.1", 0, application, handler_class=QuietHandler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)
    shared.dec_thread_sharing()


@pytest.fixture
def praw_for(server):
    """PRAW, given these credentials."""

    def praw_for(**credentials):
        addresses = {"oauth_url": server, "reddit_url": server}
        return praw.Reddit(
            **addresses, **credentials, user_agent="tests", check_for_updates=False, check_for_async=False
        )

    return praw_for


@pytest.fixture
def bot_of(praw_for):
    """A caller's script app, logged in as them, or only for reading."""

    def bot_of(caller, *, read_only=False, scopes=None):
        app = caller.api("POST", "apps", {"name": "A bot", "kind": "script"})
        user = {} if read_only else {"username": caller.user.username, "password": PASSWORD}
        reddit = praw_for(client_id=app["clientId"], client_secret=app["clientSecret"], **user)
        if scopes is not None:
            reddit.auth.scopes()
            AccessToken.objects.filter(app__client_id=app["clientId"]).update(scopes=scopes)
        return reddit

    return bot_of


@pytest.fixture
def writer(bot_of, author, tea):
    return bot_of(author)


@pytest.fixture
def mod(bot_of, moderator, tea):
    return bot_of(moderator)


@pytest.fixture
def reader(bot_of, stranger, tea):
    return bot_of(stranger)
