"""Marks, flair, polls and crossposts."""

from datetime import timedelta

import pytest
from django.utils import timezone

from communities.models import FlairTemplate
from tests.archives.steps import TIME, comment, post
from tests.doors import wrong_counters

pytestmark = pytest.mark.django_db


TEMPLATE = "0267aa0a-5c54-11e4-a8b9-12313b0b3108"


def test_marks_are_kept_and_have_their_effect(load, visitor, author):
    marks = {"locked": True, "distinguished": "moderator", "spoiler": True, "over_18": True}
    pinned = comment("c2", score=-1, stickied=True, distinguished="admin", locked=True)
    load([post(**marks, suggested_sort="confidence"), comment("c1"), pinned])
    shown = visitor.read("posts/t3_p1")
    assert all(shown[key] for key in ("locked", "distinguished", "spoiler", "nsfw"))
    first, second = visitor.read("posts/t3_p1/comments")["tree"]
    assert [first[key] for key in ("commentId", "pinned", "distinguished", "locked")] == [
        "t1_c2",
        True,
        True,
        True,
    ]
    assert [second[key] for key in ("pinned", "distinguished", "locked")] == [False] * 3
    author.comment("t3_p1", expect=403)


def test_the_two_newest_pinned_posts_are_pinned_and_displace_none(load, visitor):
    load([post(id=f"p{n}", created_utc=TIME + n, stickied=n < 4) for n in range(1, 5)])
    load([post(id="p5", created_utc=TIME + 5, stickied=True)])
    assert [n for n in range(1, 6) if visitor.read(f"posts/t3_p{n}")["pinned"]] == [2, 3]


def test_link_flair_keeps_its_words_and_its_templates_id(load, visitor):
    texts = {"p1": "Q&amp;A", "p2": "Q&amp;A", "p3": "Reworded"}
    rows = [post(id=id, link_flair_text=text, link_flair_template_id=TEMPLATE) for id, text in texts.items()]
    load([*rows, post(id="p4", link_flair_text="x" * 99, link_flair_template_id="junk")])
    flair = [visitor.read(f"posts/t3_p{n}")["flair"] for n in range(1, 5)]
    assert [one["text"] for one in flair] == ["Q&A", "Q&A", "Reworded", "x" * 64]
    assert flair[0]["flairId"] == flair[1]["flairId"] == str(FlairTemplate.objects.get(reddit_id=TEMPLATE).pk)


def test_link_flair_uses_a_template_that_was_loaded_first(load, tea, moderator):
    loaded = moderator.api("POST", "communities/tea/flair", {"text": "News", "redditId": TEMPLATE})
    load([post(subreddit="tea", link_flair_text="News", link_flair_template_id=TEMPLATE)], flags=["--merge"])
    assert moderator.read("posts/t3_p1")["flair"]["flairId"] == loaded["flairId"]


def test_an_author_wears_their_latest_flair(load, visitor):
    later = comment("c1", author="ada", author_flair_text="Pilot &lt;3")
    load([later, post(author_flair_text="Novice")])
    assert visitor.read("posts/t3_p1")["authorFlair"]["text"] == "Pilot <3"


def test_a_poll_keeps_its_votes_and_takes_more_while_it_is_open(load, author):
    options = [{"text": "R&amp;D", "vote_count": 7}, {"text": "No"}]
    ends = {"p1": TIME * 1000, "p2": (timezone.now() + timedelta(days=1)).timestamp() * 1000}
    load([post(id=id, poll_data={"options": options, "voting_end_timestamp": at}) for id, at in ends.items()])
    closed, running = (author.read(f"posts/t3_{id}")["poll"]["options"] for id in ends)
    assert [(one["text"], one["votes"]) for one in closed] == [("R&D", 7), ("No", 0)]
    author.api("PUT", "posts/t3_p1/poll-vote", {"optionId": closed[0]["optionId"]}, expect=403)
    author.api("PUT", "posts/t3_p2/poll-vote", {"optionId": running[0]["optionId"]})
    assert (author.read("posts/t3_p2")["poll"]["options"][0]["votes"], wrong_counters()) == (8, [])


def test_a_crosspost_shows_its_original_or_else_links_to_reddit(load, visitor):
    shared = {"subreddit": "Wind", "is_self": False, "selftext": ""}
    rows = [
        post(id=f"x{n}", crosspost_parent=f"t3_p{n}", url=f"/r/Kites/comments/p{n}/", **shared)
        for n in (1, 2)
    ]
    load([*rows, post()])
    assert [visitor.read("posts/t3_x1")[key] for key in ("kind", "crosspostOf")] == ["crosspost", "t3_p1"]
    assert visitor.read("posts/t3_x2")["url"] == "https://www.reddit.com/r/Kites/comments/p2/"
    load([post(selftext="[deleted]")])
    assert visitor.read("posts/t3_x1")["title"] == "[unavailable]"


def test_long_flair_is_cut_alike_on_a_post_and_on_its_author(load, visitor):
    long = "x" * 63 + " and more"
    load([post(link_flair_text=long, author_flair_text=long)])
    shown = visitor.read("posts/t3_p1")
    assert [shown[name]["text"] for name in ("flair", "authorFlair")] == ["x" * 63] * 2


def test_flair_that_an_author_has_since_taken_off_stays_off(load, visitor):
    load([post(), comment("c1", author_flair_text="Novice"), comment("c2", created_utc=TIME + 999)])
    assert visitor.read("comments/t1_c1")["authorFlair"] is None
