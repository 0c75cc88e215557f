"""Contest mode and ignored reports, on the pages and in /v1."""

import re

import pytest

from search.rebuilding import begin_if_outdated
from tests.doors import Caller, work
from tests.moderation.steps import report


@pytest.fixture
def entries(post_id, author, stranger):
    ids = [author.comment(post_id, f"Entry {n}")["commentId"] for n in range(12)]
    for caller in (stranger, Caller.new(), Caller.new()):
        caller.vote(ids[0], 1)
    work()
    return [*ids, Caller.new().comment(post_id, "A reply", ids[0])["commentId"]]


def test_a_contest_hides_scores_wherever_a_comment_is_shown(post_id, entries, moderator, stranger, visitor):
    permalink = visitor.read(f"posts/{post_id}")["permalink"]
    assert visitor.read(f"posts/{post_id}/comments")["tree"][0]["score"] == 4
    stranger.api("PUT", f"contests/{post_id}", expect=403)
    moderator.api("PUT", f"contests/{entries[0]}", expect=403)
    moderator.post(f"/things/{post_id}/start-contest/")
    for reader in (stranger, visitor):
        comments = reader.every_comment(post_id, sort="top", limit=5)
        assert sorted(one["commentId"] for one in comments) == sorted(entries)
        comments += [reader.read(f"comments/{entries[0]}"), *reader.read("users/author/comments")["comments"]]
        assert {(one["score"], one["ups"], one["scoreHidden"]) for one in comments} == {(1, 1, True)}
        page = reader.page(permalink)
        assert (page.count(">•</span>"), "A reply" in page, "Sort comments" in page) == (12, False, False)
    assert stranger.read(f"comments/{entries[0]}")["myVote"] == 1
    assert ">•<" in stranger.post(f"/things/{entries[0]}/vote/", {"dir": 1}, headers={"X-Fragment": "1"}).text
    orders = {tuple(re.findall(r"Entry \d+", reader.page(permalink))) for reader in (stranger, Caller.new())}
    assert len(orders) == 2
    assert moderator.read(f"posts/{post_id}/comments", sort="top")["tree"][0]["score"] == 4

    moderator.api("DELETE", f"contests/{post_id}")
    assert visitor.read(f"posts/{post_id}/comments")["tree"][0]["score"] == 4


def test_a_rule_starts_a_contest(tea, moderator, author):
    moderator.api("PUT", "communities/tea/automod", {"config": "title: contest\nset_contest_mode: true"})
    assert [author.submit(title=title)["contestMode"] for title in ("A contest", "A question")] == [
        True,
        False,
    ]


def test_ignoring_reports_is_a_switch_on_the_panel(post_id, moderator):
    panel = f"/things/{post_id}/moderate/"
    report(post_id)
    moderator.post(f"/things/{post_id}/ignore-reports/")
    report(post_id)
    assert (moderator.read("queue")["items"], "Stop ignoring reports" in moderator.page(panel)) == ([], True)
    moderator.api("DELETE", f"ignored-reports/{post_id}")
    report(post_id)
    assert (len(moderator.read("queue")["items"]), "Ignore reports" in moderator.page(panel)) == (1, True)


def test_no_list_that_ranks_by_score_holds_a_contests_comments(post_id, entries, moderator, visitor):
    begin_if_outdated()
    work()

    def counts(caller):
        return len(caller.read("search", q="entry", type="comments", sort="top")["results"])

    def on_profile(sort):
        return visitor.get("/u/author/comments.json", {"sort": sort}).json()["data"]["dist"]

    assert (counts(visitor), on_profile("top")) == (12, 12)
    moderator.api("PUT", f"contests/{post_id}")
    assert (counts(visitor), counts(moderator), on_profile("top"), on_profile("new")) == (0, 12, 0, 12)
