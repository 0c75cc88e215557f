"""Bodies that are too large, too deep or too wide, at each door."""

import io
import json
import tracemalloc

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT

from tests.doors import Caller
from tests.factories import PASSWORD
from tests.reddit_api.clients import OauthClient

MB = 2**20
JSON, FORM = "application/json", "application/x-www-form-urlencoded"


class Endless(io.RawIOBase):
    """A body that is made as it is read, and counts how much of it was."""

    def __init__(self, start):
        self.start, self.taken = start, 0

    def read(self, size=-1):
        assert size > 0, "it was asked for all at once"
        piece, self.start = self.start[:size].ljust(size, b"a"), self.start[size:]
        self.taken += size
        return piece


def part(name, more="", content=""):
    return f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"{more}\r\n\r\n{content}'.encode()


def parts(count, more=""):
    return part("a", more, "b\r\n") * count + f"--{BOUNDARY}--\r\n".encode()


@pytest.fixture
def doors(post_id, author):
    app = OauthClient.register(author)
    token = app.call(grant_type="password", username="author", password=PASSWORD)["access_token"]
    browser = Caller(author.user, enforce_csrf_checks=True)
    browser.defaults["HTTP_X_CSRFTOKEN"] = browser.form_at("/")["csrfmiddlewaretoken"]
    return {
        "page": (browser, f"/things/{post_id}/reply/"),
        "log-in": (Caller(), "/accounts/login/"),
        "v1": (browser, f"/v1/posts/{post_id}/comments"),
        "v1 for a visitor": (Caller(), "/v1/tokens"),
        "Reddit's API": (Caller(headers={"Authorization": f"Bearer {token}"}), "/api/comment"),
    }


def with_peak(send):
    tracemalloc.start()
    try:
        return send(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


PAGES, V1 = ("page", "log-in"), ("v1", "v1 for a visitor")


@pytest.mark.parametrize(
    ("content_type", "start", "names"),
    [
        (JSON, b'{"body": "', [*V1, "Reddit's API"]),
        (FORM, b"body=", [*PAGES, "Reddit's API"]),
        (MULTIPART_CONTENT, part("body"), [*PAGES, *V1, "Reddit's API"]),
    ],
    ids=["JSON", "form", "multipart"],
)
def test_a_hundred_megabytes_of_text_are_refused_after_reading_three(doors, content_type, start, names):
    for caller, address in map(doors.get, names):
        caller.post(address)  # so that what is loaded once is not counted
        body = Endless(start)
        sent = {"wsgi.input": body, "CONTENT_LENGTH": 100 * MB, "CONTENT_TYPE": content_type}
        refused, peak = with_peak(lambda: caller.generic("POST", address, **sent))  # noqa: B023
        assert (refused.status_code, "2.5 MB" in refused.text) == (413, True), address
        assert body.taken < 3 * MB
        assert peak < 15 * MB


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content_type", "body", "names"),
    [
        (FORM, b"a=b&" * 500_000, [*PAGES, "Reddit's API"]),
        (MULTIPART_CONTENT, parts(20_000), [*PAGES, *V1, "Reddit's API"]),
        (MULTIPART_CONTENT, parts(20_000, '; filename="a"'), [*PAGES, *V1, "Reddit's API"]),
        (MULTIPART_CONTENT, parts(1, f'; a="{";" * MB}"'), [*PAGES, *V1, "Reddit's API"]),
        (JSON, b"[" * 2 * MB, [*V1, "Reddit's API"]),
        (JSON, b'{"a":' * 1000 + b"1" + b"}" * 1000, [*V1, "Reddit's API"]),
    ],
    ids=["fields", "parts", "files", "a part's header", "unclosed JSON", "deep JSON"],
)
def test_so_are_too_many_fields_and_too_many_levels(doors, content_type, body, names):
    for caller, address in map(doors.get, names):
        caller.post(address)
        refused, peak = with_peak(lambda: caller.generic("POST", address, body, content_type))  # noqa: B023
        assert refused.status_code == 400, address
        assert peak < 50 * MB


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [
        ("PATCH", "communities/tea", {"rules": [{}] * 100_000}),
        ("POST", "communities/tea/posts", {"title": "A poll", "poll": {"options": [[]] * 100_000}}),
        ("POST", "queue", {"action": "remove", "thingIds": [0] * 100_000}),
    ],
)
def test_a_long_list_is_refused_whole_and_not_item_by_item(tea, moderator, method, route, body):
    refusal = moderator.api(method, route, body, expect=400)
    assert "2,000 items" in refusal["detail"]
    assert len(json.dumps(refusal)) < 200
