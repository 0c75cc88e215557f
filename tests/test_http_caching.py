"""What the answers tell nginx, a CDN and browsers."""

import gzip
from datetime import timedelta

import pytest
from django.http import HttpResponse
from django.utils import timezone

from core.caches.http_caching import CacheHeaders, tagged
from tests.doors import Caller, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def thread(post_id, visitor):
    return visitor.read(f"posts/{post_id}")["permalink"]


def test_a_visitors_pages_are_public_and_name_what_they_are_made_from(post_id, thread, visitor):
    for address, tags in {
        thread: {post_id, f"{post_id}/comments", "r/tea"},
        "/r/tea/": {post_id, "r/tea", "access"},
        "/": {post_id, "access"},
    }.items():
        response = visitor.get(address)
        assert {"public", "s-maxage=30"} <= set(response["Cache-Control"].split(", "))
        assert (set(response["Cache-Tag"].split(",")), response.cookies) == (tags, {})


def test_nothing_personal_and_no_error_is_public(thread, visitor, author):
    with_a_notice, expired = Caller(), Caller()
    with_a_notice.cookies["messages"] = "anything"
    expired.cookies["sessionid"] = "a" * 32
    responses = [caller.get(thread) for caller in (author, with_a_notice, expired)]
    responses += [visitor.get(thread, headers={"Authorization": "Bearer x"})]
    responses += [visitor.get(address) for address in ("/r/nowhere/", "/accounts/login/", "/v1/feed")]
    for response in responses:
        assert "private" in response["Cache-Control"]
        assert not {"Cache-Tag", "X-Accel-Expires"} & response.headers.keys()


def test_a_page_that_sets_a_cookie_is_not_public(rf):
    page = tagged(HttpResponse(), ["r/tea"])
    page.set_cookie("csrftoken", "theirs")
    assert "private" in CacheHeaders(lambda request: page)(rf.get("/"))["Cache-Control"]


def test_a_thread_and_its_fragment_are_kept_apart(thread, visitor):
    assert "X-Fragment" in visitor.get(thread)["Vary"]


@pytest.mark.parametrize("door", ["page", "api"])
def test_an_etag_matches_until_the_answer_changes(post_id, thread, visitor, stranger, door, monkeypatch):
    caller, address = (visitor, thread) if door == "page" else (stranger, f"/v1/posts/{post_id}")
    again = {"If-None-Match": caller.get(address)["ETag"]}
    monkeypatch.setattr(timezone, "now", lambda now=timezone.now: now() + timedelta(seconds=1))
    unchanged = caller.get(address, headers=again)
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    stranger.vote(post_id, 1)
    work()
    assert caller.get(address, headers=again).status_code == 200


def test_a_page_is_compressed_for_those_who_accept_it(thread, visitor):
    plain, packed = (visitor.get(thread, headers={"Accept-Encoding": one}) for one in ("br", "gzip, br"))
    assert (plain.get("Content-Encoding"), packed["Content-Encoding"]) == (None, "gzip")
    assert gzip.decompress(packed.content) == plain.content
    assert int(packed["Content-Length"]) == len(packed.content)
    assert all("Accept-Encoding" in response["Vary"] for response in (plain, packed))


def test_a_visitors_arrow_leads_to_the_log_in_page_and_casts_nothing(post_id, thread, visitor, stranger):
    arrow = f"/things/{post_id}/vote/?dir=1&next={thread}"
    assert visitor.get(arrow).url == f"/accounts/login/?next={thread}"
    assert stranger.get(arrow).url == thread
    assert stranger.read(f"posts/{post_id}")["myVote"] == 0


def test_a_server_error_has_a_page_that_nobody_keeps(thread, author, monkeypatch):
    monkeypatch.setattr("comments.views.read_thread", None)
    author.raise_request_exception = False
    response = author.get(thread)
    assert (response.status_code, response["Cache-Control"]) == (500, "private, no-cache")
    assert "Something went wrong on our side" in response.text
