from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from core.recount import recount
from posts.models import Poll, PollOption
from tests.doors import Caller, cache_clock, in_threads, wrong_counters

pytestmark = pytest.mark.django_db


def choose(caller, post, index, **options):
    option_id = post["poll"]["options"][index]["optionId"]
    return caller.api("PUT", f"posts/{post['postId']}/poll-vote", {"optionId": option_id}, **options)


def totals(caller, post):
    return [option["votes"] for option in caller.read(f"posts/{post['postId']}")["poll"]["options"]]


@pytest.fixture
def post(tea, author):
    return author.submit(poll={"options": [" Green ", "", "<b>Black</b>", "White"], "days": 2})


def test_a_poll_keeps_its_options_in_order_and_closes_when_it_says(post):
    assert post["kind"] == "poll"
    assert [option["text"] for option in post["poll"]["options"]] == ["Green", "<b>Black</b>", "White"]
    opened, closes = map(datetime.fromisoformat, (post["createdAt"], post["poll"]["closesAt"]))
    assert closes - opened == timedelta(days=2)


@pytest.mark.parametrize(
    ("poll", "reason"),
    [
        ({"options": ["One", " "]}, "2 to 6"),
        ({"options": []}, "2 to 6"),
        ({"options": list("abcdefg")}, "2 to 6"),
        ({"options": ["Tea", "tea "]}, "the same"),
        ({"options": ["a", "b" * 121]}, "120"),
        ({"options": ["a", "b"], "days": 0}, "1 to 30"),
        ({"options": ["a", "b"], "days": 10**12}, "1 to 30"),
        ({"options": "ab"}, "list"),
        ({}, "required"),
    ],
)
def test_a_bad_poll_is_refused_with_the_reason(tea, author, poll, reason):
    refused = author.api("POST", "communities/tea/posts", {"title": "Which?", "poll": poll}, expect=400)
    assert reason in refused["errors"]["poll"][0]


def test_each_person_votes_once_and_then_sees_the_bars(post, stranger, moderator, visitor):
    for path in (post["permalink"], "/r/tea/"):
        assert "<progress" not in stranger.page(path)
    for _ in range(2):
        choose(stranger, post, 1)
    assert "already voted" in choose(stranger, post, 0, expect=403)["detail"]
    choose(visitor, post, 0, expect=401)
    assert totals(visitor, post) == [0, 1, 0]
    chosen = post["poll"]["options"][1]["optionId"]
    for caller, mine in ((stranger, chosen), (moderator, None), (visitor, None)):
        assert caller.read("communities/tea/posts")["posts"][0]["poll"]["myOptionId"] == mine
        for path in (post["permalink"], "/r/tea/", "/u/author/"):
            page = caller.page(path)
            assert page.count("<progress") == (3 if mine else 0)
            assert "<b>Black" not in page


def test_a_closed_poll_shows_everyone_the_bars_and_takes_no_vote(post, stranger, moderator, visitor):
    choose(stranger, post, 0)
    Poll.objects.update(closes_at=timezone.now())
    cache_clock.advance(61)
    assert "has closed" in choose(moderator, post, 0, expect=403)["detail"]
    assert totals(visitor, post) == [1, 0, 0]
    assert "100%" in visitor.page(post["permalink"])
    assert wrong_counters() == []


def test_a_vote_needs_an_option_of_a_visible_poll(post, post_id, author, stranger, moderator):
    other = author.submit(poll={"options": ["a", "b"]})
    choose(stranger, other | {"postId": post["postId"]}, 0, expect=400)
    choose(stranger, post | {"postId": post_id}, 0, expect=404)
    moderator.api("PUT", f"removals/{post['postId']}")
    choose(stranger, post, 0, expect=403)
    assert stranger.read(f"posts/{post['postId']}")["poll"] is None


def test_the_form_makes_a_poll_and_ignores_the_other_tabs(tea, author):
    typed = {
        "title": "Which?",
        "kind": "poll",
        "option_1": "a",
        "option_4": "b",
        "days": 7,
        "url": "left over",
    }
    assert "in 7 days" in author.post("/r/tea/submit/", typed, follow=True).text
    refused = author.post("/r/tea/submit/", typed | {"option_4": ""})
    assert "2 to 6 options" in refused.text
    assert 'value="poll" checked' in refused.text


def test_recount_repairs_a_total(post, stranger):
    choose(stranger, post, 0)
    PollOption.objects.update(votes=5)
    assert len(list(recount(repair=True))) == 3
    assert totals(stranger, post) == [1, 0, 0]


@pytest.mark.django_db(transaction=True)
def test_racing_votes_come_out_exact(post, visitor):
    people = [Caller.new().user for _ in range(8)]
    path, options = f"/v1/posts/{post['postId']}/poll-vote", post["poll"]["options"]
    ballots = [(Caller(person), {"optionId": option["optionId"]}) for person in people for option in options]
    statuses = in_threads(lambda one: one[0].put(path, one[1], "application/json").status_code, ballots)
    assert sorted(statuses) == [204] * 8 + [403] * 16
    assert totals(visitor, post) == [statuses[index::3].count(204) for index in range(3)]
    assert wrong_counters() == []
