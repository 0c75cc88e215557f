"""One request of a load: who sends it, and what the answer has to hold."""

import gzip
import json
import re
import secrets
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any, Self
from urllib.parse import urlencode

from django.conf import settings
from django.test import Client
from django.utils.crypto import get_random_string

from accounts.models import User
from accounts.tokens import issue_token
from benchmarks.stack import HOST
from core.ids import ThingId
from votes.models import Vote

ON_A_PAGE = re.compile(r'<article [^>]*id="(t[13]_\w+)".*?data-js-votes="(-?\d)"', re.S)
IN_JSON = re.compile(r'"myVote":(-?\d),.*?"(?:commentId|postId)":"(t[13]_\w+)"')


class WrongAnswer(Exception):
    """A figure for wrong answers would mean nothing, so this ends the run."""


@dataclass(frozen=True)
class Person:
    pk: int
    name: str
    session: str
    csrf: str
    token: str

    @classmethod
    def logged_in(cls, user: User) -> Self:
        browser = Client()
        browser.force_login(user)
        session = browser.cookies[settings.SESSION_COOKIE_NAME].value
        return cls(user.pk, user.username, session, get_random_string(32), issue_token(actor=user)[1])


@dataclass(frozen=True)
class Call:
    path: str
    person: Person | None = None
    method: str = "GET"
    fields: dict[str, Any] | None = None
    status: int = 200
    text: str = ""
    items: int = 0  # the fewest posts and comments that the answer may hold
    by_cookie: bool = False  # as the site's own scripts call /v1
    named: bool = False  # as they name each reply, so that a repeat is not stored

    @property
    def is_api(self) -> bool:
        return self.path.startswith("/v1/")

    @property
    def body(self) -> bytes:
        if self.fields is None:
            return b""
        fields = self.fields | {"sending": secrets.token_hex(16)} if self.named else self.fields
        return (json.dumps if self.is_api else urlencode)(fields).encode()

    @property
    def headers(self) -> dict[str, str]:
        """As a browser, the site's scripts or a bot would send them."""
        headers = {"Host": HOST, "Accept-Encoding": "gzip"}
        if self.person and self.is_api and not self.by_cookie:
            headers["Authorization"] = f"Bearer {self.person.token}"
        elif self.person:
            headers["Cookie"] = f"sessionid={self.person.session}; csrftoken={self.person.csrf}"
        if self.person and self.fields is not None:
            headers["Content-Length"] = str(len(self.body))
            headers["Content-Type"] = f"application/{'json' if self.is_api else 'x-www-form-urlencoded'}"
            if self.by_cookie or not self.is_api:
                headers |= {"X-CSRFToken": self.person.csrf, "X-Fragment": "1"}
        return headers

    def on_the_wire(self) -> bytes:
        lines = [f"{self.method} {self.path} HTTP/1.1", *(f"{k}: {v}" for k, v in self.headers.items())]
        return "\r\n".join([*lines, "", ""]).encode() + self.body

    def send(self, port: int) -> "Answer":
        connection = HTTPConnection(HOST, port, timeout=30)
        try:
            connection.request(self.method, self.path, self.body or None, self.headers)
            response = connection.getresponse()
            return Answer(self, response.status, response.read(), "Content-Encoding" in response.headers)
        finally:
            connection.close()


@dataclass(frozen=True)
class Answer:
    call: Call
    status: int
    content: bytes
    compressed: bool

    @property
    def text(self) -> str:
        return (gzip.decompress(self.content) if self.compressed else self.content).decode()

    @property
    def arrows(self) -> dict[str, int]:
        """The reader's vote on each post and comment, in the order shown."""
        if self.call.is_api:
            return {thing: int(direction) for direction, thing in IN_JSON.findall(self.text)}
        return {thing: int(direction) for thing, direction in ON_A_PAGE.findall(self.text)}

    def checked(self, *, votes_at_rest: bool = True) -> Self:
        call, text, arrows = self.call, self.text, self.arrows
        self._require(self.status == call.status, f"status {self.status}")
        self._require(call.text in text, f"no {call.text!r}")
        self._require(len(arrows) >= call.items, f"{len(arrows)} items in place of {call.items}")
        if "<!doctype html>" in text:
            name = call.person.name if call.person else ""
            self._require(f'data-js-user="{name}"' in text, "somebody else's page")
        if votes_at_rest:
            self._require(arrows == _stored_votes(call.person, list(arrows)), "the wrong votes")
        return self

    def _require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise WrongAnswer(f"{self.call.method} {self.call.path} answered with {otherwise}.")


def _stored_votes(person: Person | None, things: list[str]) -> dict[str, int]:
    ids = [ThingId.parse(thing) for thing in things]
    rows = Vote.objects.filter(user=person.pk if person else 0, thing_id__in=[thing.pk for thing in ids])
    stored = {(kind, pk): direction for kind, pk, direction in rows.values_list("kind", "thing_id", "dir")}
    return {str(thing): stored.get(thing, 0) for thing in ids}
