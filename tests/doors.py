"""The ways in: a caller of the pages and of /v1, and the workers."""

import json
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.utils import timezone

from core.events import drain
from core.models import OutboxEvent
from core.recount import recount
from core.web.sessions import SessionStore
from posts.media.conversion import convert_next
from tests.factories import UserFactory
from votes.tally import tally_all


class Caller(Client):
    def __init__(self, user=None, **options):
        super().__init__(**options)
        self.user = user
        if user:
            self.cookies[settings.SESSION_COOKIE_NAME] = _session_of(user)

    @classmethod
    def new(cls, **fields):
        return cls(UserFactory(**fields))

    def api(self, method, path, body=None, *, expect=None, **options):
        """Call /v1. Without `expect`, the call has to succeed."""
        data = "" if body is None else json.dumps(body)
        response = self.generic(method, f"/v1/{path}", data, "application/json", **options)
        assert response.status_code in ([expect] if expect else [200, 201, 204]), response.content
        if response.status_code >= 400:
            assert response["Content-Type"] == "application/problem+json"
            assert response.json()["status"] == response.status_code
        return response.json() if response.content else None

    def read(self, path, *, expect=None, **query):
        query = {key: value for key, value in query.items() if value is not None}
        return self.api("GET", path, expect=expect, query_params=query)

    def submit(self, community="tea", **fields):
        return self.api("POST", f"communities/{community}/posts", {"title": "A title", **fields})

    def comment(self, post_id, body="A comment", parent=None, **options):
        return self.api("POST", f"posts/{post_id}/comments", {"body": body, "parentId": parent}, **options)

    def vote(self, thing_id, direction, **options):
        return self.api("PUT", f"votes/{thing_id}", {"dir": direction}, **options)

    def write_to(self, username, body="A message", **options):
        return self.api("POST", "messages", {"to": username, "body": body}, **options)

    def notices(self, **query):
        """The type, author and text of each, once the badge, the API and the page are seen to agree."""
        items, page = self.read("inbox", limit=100)["items"], self.page("/inbox/?limit=100")
        unread = sum(not item["read"] for item in items)
        badge = re.search(r'data-js-badge.*?class="spoken">(\d+) unread', page)[1]
        assert (self.read("me")["unread"], int(badge), page.count(">Mark as read<")) == (unread,) * 3
        assert re.findall(r'id="notice-(\d+)"', page) == [item["noticeId"] for item in items]
        return [(one["type"], one["author"], one["body"]) for one in self.read("inbox", **query)["items"]]

    def upload(self, file):
        return self.post("/v1/media", {"file": file})

    def page(self, path, *, expect=200, **options):
        response = self.get(path, **options)
        assert response.status_code == expect
        return response.content.decode()

    def form_at(self, path):
        """What a browser would send along from this drawing of a page."""
        return {
            "csrfmiddlewaretoken": re.search('name="csrfmiddlewaretoken" value="(.+?)"', self.page(path))[1]
        }

    def listed(self, path, **query):
        """The ids on one page of a listing."""
        return [post["postId"] for post in self.read(path, **query)["posts"]]

    def every_listed(self, path, **query):
        ids, after = [], None
        while True:
            page = self.read(path, after=after, **query)
            ids += [post["postId"] for post in page["posts"]]
            if not (after := page["after"]):
                return ids

    def every_comment(self, post_id, **query):
        """Follow every `more`, and return the comments in the order that they arrived."""
        found, requests = [], [(None, None)]
        while requests:
            parent, after = requests.pop()
            answer = self.read(f"posts/{post_id}/comments", parentId=parent, after=after, **query)
            if answer["more"]:
                requests.append((parent, answer["more"]["after"]))
            for comment in flatten(answer["tree"]):
                found.append(comment)
                if comment["more"]:
                    requests.append((comment["commentId"], comment["more"]["after"]))
        return found


def _session_of(user):
    """One row, as a log-in leaves it. `force_login` saves its session three times, and is slow."""
    data = {
        auth.SESSION_KEY: str(user.pk),
        auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
        auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
    }
    expiry = timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE)
    key, encoded = uuid.uuid4().hex, SessionStore().encode(data)
    return Session.objects.create(session_key=key, session_data=encoded, expire_date=expiry).pk


def flatten(tree):
    flat, stack = [], tree[::-1]
    while stack:
        flat.append(comment := stack.pop())
        stack += comment["replies"][::-1]
    return flat


def field_errors(response):
    """What a page says beside each field."""
    return dict(re.findall(r'<ul class="errorlist" id="id_(\w+)_error"><li>(.*?)</li>', response.text))


class Clock:
    now = 0

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds


cache_clock = Clock()


def work():
    """Let four seconds pass, and do what the workers would in them."""
    cache_clock.advance(4)
    tally_all()
    while convert_next():
        pass
    # Each publishes events for the other.
    for queue in ("fast", "slow", "fast", "search", "search backlog"):
        while drain(queue):
            pass
    assert not OutboxEvent.objects.values_list("name", "last_error")


def wrong_counters():
    return [str(difference) for difference in recount(repair=False)]


def in_threads(task, arguments):
    """Run a task once for each argument, all at once, each on a connection of its own."""

    def run(argument):
        try:
            return task(argument)
        finally:
            connection.close()

    arguments = list(arguments)
    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


def ids_of(*items):
    return [str(item.thing_id) for item in items]
