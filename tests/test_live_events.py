"""What a thread's stream says. Without the live process, each request gives one round of it."""

import re

import pytest
from django.db import transaction

from comments.live import history, watchers
from comments.live.rounds import next_round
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


def joined(caller, post_id, position=""):
    """As the live process holds them, to take part in a round together."""
    return caller.get(f"/v1/posts/{post_id}/comments/subscribe", {"lastEventId": position}).watcher


def test_a_contest_sends_no_scores_of_comments(post_id, author, stranger, moderator):
    entry = author.comment(post_id)["commentId"]
    moderator.api("PUT", f"contests/{post_id}")
    watcher = Watcher(Caller(), post_id)
    for thing_id in (entry, post_id):
        stranger.vote(thing_id, 1)
    assert [event[:2] for event in watcher.news()] == [("score", {post_id: 2})]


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


def test_a_held_comment_reaches_no_watcher_and_no_inbox_until_it_is_approved(
    post_id, author, stranger, moderator, visitor
):
    moderator.api("PUT", "communities/tea/automod", {"config": "body: mint\naction: filter"})
    watcher = Watcher(visitor, post_id)
    held = stranger.comment(post_id, "Mint")["commentId"]
    edited = stranger.comment(post_id, "Sage")["commentId"]
    assert gist(watcher.news()) == [("comment", "Sage")]
    stranger.api("PUT", f"comments/{edited}", {"body": "More mint"})
    assert (gist(watcher.news()), author.notices()) == ([("remove", edited)], [])
    assert "mint" not in watcher.text.lower()

    moderator.api("PUT", f"approvals/{held}")
    assert (gist(watcher.news()), len(author.notices())) == ([("comment", "Mint")], 1)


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


@pytest.mark.slow
def test_a_long_replay_comes_in_parts(post_id, author, visitor):
    watcher, bodies = Watcher(visitor, post_id), [str(number) for number in range(history.READ_AT_ONCE + 5)]
    for body in bodies:
        author.comment(post_id, body)
    first, second = gist(watcher.news()), gist(watcher.news())
    assert len(first) <= history.READ_AT_ONCE
    assert [body for _, body in first + second] == bodies


@pytest.mark.parametrize("form", [{}, {"for": "page"}])
def test_a_replay_holds_no_text_that_has_since_gone(post_id, author, moderator, stranger, visitor, form):
    everyone = [Watcher(caller, post_id, **form) for caller in (visitor, author, moderator)]
    removed, deleted, edited, parent = (author.comment(post_id, "secret")["commentId"] for _ in range(4))
    stranger.comment(post_id, "A reply", parent)
    author.api("PUT", f"comments/{removed}", {"body": "secret too"})
    work()
    for thing_id in (removed, parent):
        moderator.api("PUT", f"removals/{thing_id}")
    author.api("DELETE", f"comments/{deleted}")
    author.api("PUT", f"comments/{edited}", {"body": "Mended"})
    for watcher in everyone:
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


def test_a_placeholder_that_returns_comes_before_its_reply(post_id, author, moderator, visitor):
    top = author.comment(post_id, "secret")["commentId"]
    middle = author.comment(post_id, "secret", top)["commentId"]
    for thing_id in (middle, top):
        moderator.api("PUT", f"removals/{thing_id}")
    watcher = Watcher(visitor, post_id)
    reason = moderator.comment(post_id, "The reason", middle)["commentId"]
    assert [event.data["commentId"] for event in watcher.news()] == [top, middle, reason]
    assert "secret" not in watcher.text
    moderator.api("PUT", f"removals/{reason}")
    assert gist(watcher.news()) == [("remove", reason)]
    moderator.api("DELETE", f"removals/{middle}")
    assert [event.data["commentId"] for event in watcher.news()] == [top, middle]


def test_a_moderators_page_loses_a_removed_comment_when_it_is_deleted(post_id, author, moderator):
    comment_id = author.comment(post_id)["commentId"]
    moderator.api("PUT", f"removals/{comment_id}")
    page = Watcher(moderator, post_id, **{"for": "page"})
    author.api("DELETE", f"comments/{comment_id}")
    [event] = page.news()
    assert (event.name, "[deleted]" in event.data["html"]) == ("remove", True)


def test_a_post_is_removed_once_and_pages_follow_its_text(post_id, author, moderator, visitor):
    bot = Watcher(visitor, post_id)
    page, own = (Watcher(caller, post_id, **{"for": "page"}) for caller in (visitor, author))
    moderator.api("PUT", f"removals/{post_id}")
    work()
    author.api("PATCH", f"posts/{post_id}", {"body": "Mended"})
    assert gist(bot.news()) == gist(page.news()) == [("remove", post_id)]
    assert own.news()[-1][:2] == ("post", {"status": "removed"})
    moderator.api("DELETE", f"removals/{post_id}")
    assert bot.news() == []
    [event] = page.news()
    assert (event.name, event.data["status"], "Mended" in event.data["html"]) == ("post", "visible", True)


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


def test_a_crowd_that_is_far_behind_takes_turns_and_holds_up_nobody(post_id, author, visitor, monkeypatch):
    monkeypatch.setattr(history, "ROUND", 20)
    reader, bodies = Watcher(visitor, post_id), [str(number) for number in range(30)]
    for body in bodies:
        author.comment(post_id, body)
    positions = [event.id for event in reader.news()]
    crowd = {joined(visitor, post_id, position): [] for position in positions[:15]}
    quiet = author.submit()["postId"]
    other = joined(visitor, quiet)
    author.comment(quiet, "Elsewhere")
    work()
    first = next_round([*crowd, other], check_anyway=False)
    assert (b"Elsewhere" in first.pop(other), len(first)) == (True, 2)
    for texts in (first, *(next_round(crowd, check_anyway=False) for _ in crowd)):
        for watcher, text in texts.items():
            crowd[watcher] += [body for _, body in gist(Reader().events_in(text.decode().splitlines()))]
    assert list(crowd.values()) == [bodies[start:] for start in range(1, 16)]


def test_accounts_that_all_need_looking_up_take_turns(post_id, author, visitor, redis, monkeypatch):
    monkeypatch.setattr(watchers, "LOOK_UPS", 2)
    people = [Caller.new() for _ in range(5)]
    work()
    members, guest = [joined(person, post_id) for person in people], joined(visitor, post_id)
    author.comment(post_id)
    work()
    assert len(next_round([*members, guest], check_anyway=False)) == 6, "joining has looked them up"
    redis.flushdb()
    served = [[*next_round([*members, guest], check_anyway=False)] for _ in range(3)]
    assert served == [[*members[:2], guest], members[2:4], members[4:]]


def test_a_moderator_does_not_share_the_view_of_staff_who_block(post_id, stranger, staff, moderator):
    for caller in (staff, moderator):
        caller.api("PUT", "users/stranger/block")
    both = [joined(caller, post_id) for caller in (staff, moderator)]
    stranger.comment(post_id, "Loud")
    work()
    assert [b"Loud" in text for text in next_round(both, check_anyway=False).values()] == [False, True]


def test_a_block_does_not_spread_to_others_in_the_same_round(post_id, author, stranger, visitor):
    stranger.api("PUT", "users/author/block")
    both = [joined(caller, post_id) for caller in (stranger, visitor)]
    author.comment(post_id, "Loud")
    work()
    texts = next_round(both, check_anyway=False)
    assert [b"Loud" in texts[watcher] for watcher in both] == [False, True]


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
