"""What a thread's stream says. Without the live process, each request gives one round of it."""

import re

import pytest
from django.db import transaction

from comments.live import history
from core.events import drain
from tests.doors import Caller, cache_clock, work
from tests.factories import CommentFactory, PostFactory
from tests.streams import Reader, gist

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]


class Watcher(Reader):
    def __init__(self, caller, post_id, last_id=None, **query):
        super().__init__(last_id)
        self.caller, self.path, self.query = caller, f"/v1/posts/{post_id}/comments/subscribe", query
        if not last_id:
            work()
            assert self.news() == []

    def news(self):
        work()
        response = self.caller.get(self.path, self.query, headers=self.headers)
        assert (response.status_code, response["Content-Type"]) == (200, "text/event-stream")
        self.text = response.getvalue().decode()
        return list(self.events_in(self.text.splitlines()))


def test_comments_edits_removals_and_scores_arrive_in_order_and_once(post_id, author, stranger, moderator):
    watcher = Watcher(Caller(), post_id)
    first = author.comment(post_id, "First")["commentId"]
    second = stranger.comment(post_id, "Second", first)["commentId"]
    events = watcher.news()
    assert gist(events) == [("comment", "First"), ("comment", "Second")]
    assert events[1].data == Caller().read(f"comments/{second}")
    assert len(events) == 2, "no score has moved"

    author.api("PUT", f"comments/{first}", {"body": "First, again"})
    moderator.api("PUT", f"removals/{second}")
    assert gist(watcher.news()) == [("edit", "First, again"), ("remove", second)]

    for voter in (stranger, moderator):
        voter.vote(first, 1)
        work()
    stranger.vote(post_id, -1)
    assert [event[:2] for event in watcher.news()] == [("score", {first: 3, post_id: 0})]

    moderator.api("DELETE", f"removals/{second}")
    author.api("DELETE", f"comments/{first}")
    author.api("DELETE", f"posts/{post_id}")
    assert gist(watcher.news()) == [("comment", "Second"), ("remove", first), ("remove", post_id)]
    assert watcher.news() == []


def test_a_client_can_resume_after_any_event(post_id, author, visitor):
    watcher = Watcher(visitor, post_id)
    for number in range(4):
        author.comment(post_id, f"Number {number}")
        work()
    events = watcher.news()
    assert len({event.id for event in events}) == 4
    for index, event in enumerate(events):
        assert Watcher(visitor, post_id, event.id).news() == events[index + 1 :]
    by_query = visitor.get(watcher.path, {"lastEventId": f" {events[2].id} "}).getvalue().decode()
    assert gist(Reader().events_in(by_query.splitlines())) == [("comment", "Number 3")]


def test_a_long_replay_comes_in_parts(post_id, author, visitor):
    watcher, bodies = Watcher(visitor, post_id), [str(number) for number in range(history.READ_AT_ONCE + 5)]
    for body in bodies:
        author.comment(post_id, body)
    first, second = gist(watcher.news()), gist(watcher.news())
    assert len(first) <= history.READ_AT_ONCE
    assert [body for _, body in first + second] == bodies


@pytest.mark.parametrize("form", [{}, {"for": "page"}])
def test_a_replay_holds_no_text_that_has_since_gone(post_id, author, moderator, stranger, visitor, form):
    watchers = [Watcher(caller, post_id, **form) for caller in (visitor, author, moderator)]
    removed, deleted, edited, parent = (author.comment(post_id, "secret")["commentId"] for _ in range(4))
    stranger.comment(post_id, "A reply", parent)
    author.api("PUT", f"comments/{removed}", {"body": "secret too"})
    work()
    for thing_id in (removed, parent):
        moderator.api("PUT", f"removals/{thing_id}")
    author.api("DELETE", f"comments/{deleted}")
    author.api("PUT", f"comments/{edited}", {"body": "Mended"})
    for watcher in watchers:
        events = [event for event in watcher.news() if event.name != "count"]
        assert "secret" not in watcher.text
        assert [
            (event.name, event.data.get("commentId", event.data.get("thingId"))) for event in events[:2]
        ] == [
            ("comment", edited),
            ("comment", parent),  # as a placeholder, for the reply to stand under
        ]
        assert [event.name for event in events[2:]] == ["comment", "remove", "remove", "remove", "edit"]


def test_a_removal_that_was_undone_is_not_replayed(post_id, author, moderator, visitor):
    watcher = Watcher(visitor, post_id)
    comment_id = author.comment(post_id, "Back again")["commentId"]
    for method in ("PUT", "DELETE"):
        moderator.api(method, f"removals/{comment_id}")
        moderator.api(method, f"removals/{post_id}")
        work()
    assert gist(watcher.news()) == [("comment", "Back again")]


def test_a_batch_that_the_worker_handles_twice_is_streamed_once(post_id, author, visitor):
    watcher = Watcher(visitor, post_id)
    author.comment(post_id, "Once")
    with transaction.atomic():  # the worker dies before it commits
        drain("fast")
        transaction.set_rollback(True)
    seen = list(
        watcher.events_in(visitor.get(watcher.path, headers=watcher.headers).getvalue().decode().splitlines())
    )
    assert (gist(seen), gist(watcher.news())) == ([("comment", "Once")], [])


@pytest.mark.parametrize("loss", ["flushed", "trimmed", "nonsense", "from the future"])
def test_where_history_is_gone_the_client_is_reset_and_goes_on(
    post_id, author, visitor, redis, monkeypatch, loss
):
    monkeypatch.setattr(history, "LENGTH", 10)
    watcher = Watcher(visitor, post_id)
    for _ in range(120 if loss == "trimmed" else 1):
        author.comment(post_id, "Missed")
    work()
    assert redis.xlen(f"live:{int(post_id[3:], 36)}") < 110, "the stream is capped"
    if loss == "flushed":
        redis.flushdb()
    watcher.last_id = {"nonsense": "-\u00e9+", "from the future": f"{'9' * 19}-0"}.get(loss, watcher.last_id)
    assert gist(watcher.news()) == [("reset", None)]
    author.comment(post_id, "After")
    assert gist(watcher.news()) == [("comment", "After")]


def test_nothing_falls_between_a_cached_thread_and_its_stream(tea, author, visitor):
    post = PostFactory(community=tea, comment_count=500)  # so large that a comment leaves its copies alone
    CommentFactory(post=post)
    post_id = str(post.thing_id)
    page, tree = visitor.page(post.get_absolute_url()), visitor.read(f"posts/{post_id}/comments")
    author.comment(post_id, "In the gap")
    while drain("fast"):
        pass
    assert (visitor.page(post.get_absolute_url()).count("In the gap"), tree) == (
        0,
        visitor.read(f"posts/{post_id}/comments"),
    )
    for position in (re.search('data-position="(.+?)"', page)[1], tree["lastEventId"]):
        assert gist(Watcher(visitor, post_id, position).news()) == [("comment", "In the gap")]


def test_a_thread_that_nobody_has_open_keeps_no_history(post_id, author, visitor, redis):
    author.comment(post_id)
    work()
    assert redis.keys("live*") == []
    visitor.read(f"posts/{post_id}/comments")
    [key] = redis.keys("live*")
    assert 0 < redis.ttl(key) <= history.AFTER_A_VIEW
    Watcher(visitor, post_id)
    assert redis.ttl(key) > history.AFTER_A_VIEW


def test_a_private_threads_stream_needs_access(post_id, moderator, stranger, visitor):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    for caller in (visitor, stranger):
        caller.read(f"posts/{post_id}/comments/subscribe", expect=404)
    watcher = Watcher(moderator, post_id)
    moderator.comment(post_id, "Between us")
    assert gist(watcher.news()) == [("comment", "Between us")]


def test_each_watcher_gets_their_own_blocks_and_controls(post_id, author, stranger, moderator, visitor):
    stranger.api("PUT", "users/author/block")
    bot = Watcher(stranger, post_id)
    pages = [Watcher(caller, post_id, **{"for": "page"}) for caller in (visitor, author, moderator, stranger)]
    author.comment(post_id, "<b>Loud</b>")
    [event] = bot.news()
    assert (event.data["blocked"], event.data["body"], event.data["author"]) == (True, None, None)
    drawings = [page.news()[0].data["html"] for page in pages]
    found = [[word in html for word in ("&lt;b&gt;Loud", "Delete", "Remove")] for html in drawings]
    assert found == [[True, False, False], [True, True, False], [True, False, True], [False, False, False]]


def test_a_comment_cannot_forge_an_event(post_id, author, visitor):
    watcher, body = Watcher(visitor, post_id), "a\n\nevent: reset\u2028\u2028event: reset\x85data: {}\n\nb"
    author.comment(post_id, body)
    assert gist(watcher.news()) == [("comment", body)]


def test_a_row_that_the_database_lacks_resets_its_thread(post_id, visitor):
    watcher = Watcher(visitor, post_id)
    lost = history.ThingId.parse("t1_abc")
    history.append([history.Note(int(post_id[3:], 36), history.Change.COMMENT, [lost])])
    assert (gist(watcher.news()), watcher.news()) == ([("reset", None)], [])


def test_without_redis_the_thread_is_served_and_its_stream_says_why(post_id, visitor, redis_is_down):
    redis_is_down()
    assert visitor.read(f"posts/{post_id}/comments")["lastEventId"] == history.LOST
    cache_clock.advance(4)
    assert "paused" in visitor.read(f"posts/{post_id}/comments/subscribe", expect=503)["detail"]
