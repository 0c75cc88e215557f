"""Saving, hiding, blocking, muting and preferences."""

import re

import pytest

from accounts.preferences import CommentSort, PostSort
from comments.threads import walk
from listings.ordering.rankings import SORTS
from tests.doors import Caller, flatten, ids_of, work
from tests.factories import CommentFactory, PostFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

MIXED = ("feed", "communities/all/posts", "communities/popular/posts")
NAMED = ("communities/tea/posts", "communities/tea+coffee/posts")


def item_ids(caller, path, **query):
    ids, after = [], None
    while True:
        page = caller.read(path, after=after, **query)
        ids += [item[f"{item['type']}Id"] for item in page["items"]]
        if not (after := page["after"]):
            return ids


def test_saves_are_private_latest_first_and_follow_what_may_be_seen(
    post_id, author, stranger, moderator, visitor
):
    things = [author.comment(post_id)["commentId"], post_id, author.submit()["postId"]]
    for thing_id in (*things, post_id):
        stranger.api("PUT", f"saves/{thing_id}")
    assert item_ids(stranger, "saves", limit=2) == things[::-1]
    assert (item_ids(author, "saves"), visitor.read("saves", expect=401)["status"]) == ([], 401)
    for caller, saved in ((stranger, True), (author, False)):
        assert [post["saved"] for post in caller.read("communities/tea/posts")["posts"]] == [saved] * 2
        assert caller.read(f"posts/{post_id}/comments")["tree"][0]["saved"] == saved
        assert caller.page(f"/r/tea/comments/{post_id[3:]}/").count("Unsave") == 2 * saved
    assert stranger.page("/saved/").count("<article") == 3
    moderator.api("PUT", f"removals/{things[2]}")
    stranger.api("PUT", f"saves/{things[2]}", expect=403)
    stranger.post(f"/things/{post_id}/unsave/")
    assert item_ids(stranger, "saves", limit=1) == things[:1]
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert item_ids(stranger, "saves") == []
    stranger.api("DELETE", f"saves/{things[0]}")


def test_a_visitors_buttons_lead_to_logging_in(post_id, visitor):
    for button in ("save", "hide", "poll-vote"):
        assert visitor.get(f"/things/{post_id}/{button}/?next=/r/tea/").url == "/accounts/login/?next=/r/tea/"


@pytest.mark.parametrize("path", [*MIXED, NAMED[0]])
def test_hiding_a_whole_page_does_not_skip_the_next(tea, stranger, path):
    posts = ids_of(*(PostFactory(community=tea, ups=100 - n) for n in range(60)))
    stranger.api("PUT", "communities/tea/subscription")
    first = stranger.read(path)
    for post in first["posts"]:
        stranger.api("PUT", f"hides/{post['postId']}")
    assert stranger.listed(path, after=first["after"]) == posts[25:50]
    assert stranger.listed(path) == posts[25:50]
    assert item_ids(stranger, "hides") == posts[24::-1]
    stranger.post(f"/things/{posts[0]}/unhide/")
    assert stranger.listed(path, limit=2) == [posts[0], posts[25]]


@pytest.mark.parametrize("sort", SORTS)
def test_each_listing_leaves_out_just_what_this_reader_does_not_want(tea, author, stranger, moderator, sort):
    bore = Caller.new(username="bore")
    bore.api("POST", "communities", {"name": "coffee"})
    wanted = {author.submit()["postId"] for _ in range(2)}
    hidden, nsfw = author.submit()["postId"], author.submit(nsfw=True)["postId"]
    blocked, muted = bore.submit()["postId"], author.submit("coffee")["postId"]
    for route in (
        "communities/tea/subscription",
        "communities/coffee/subscription",
        "communities/coffee/mute",
    ):
        stranger.api("PUT", route)
    stranger.api("PUT", f"hides/{hidden}")
    stranger.api("PUT", "users/BORE/block")
    stranger.api("PATCH", "me", {"nsfw": "hide"})
    work()
    for limit in (1, 25):
        for path in (*MIXED, *NAMED):
            expected = wanted | ({muted} if "coffee" in path else set())
            assert sorted(stranger.every_listed(path, sort=sort, limit=limit)) == sorted(expected), path
        assert set(author.every_listed(MIXED[1], sort=sort, limit=limit)) == wanted | {
            hidden,
            nsfw,
            blocked,
            muted,
        }
    for path in ("/u/author/", "/u/author/posts/"):
        assert (nsfw in stranger.page(path), nsfw in moderator.page(path)) == (False, True)
    assert {"u/bore", "r/coffee"} <= set(
        re.findall(">([ur]/\\w+)<", stranger.page("/accounts/settings/filters/"))
    )
    assert [one["username"] for one in stranger.read("me/blocks")["users"]] == ["bore"]
    assert [one["name"] for one in stranger.read("me/mutes")["communities"]] == ["coffee"]
    for address in ("/u/bore/unblock/", "/r/coffee/unmute/"):
        stranger.post(address)
    assert set(stranger.listed("feed", sort=sort)) == wanted | {blocked, muted}


def test_a_blocked_authors_comment_is_a_placeholder_above_its_replies(post_id, author, stranger, moderator):
    a = author.comment(post_id, "tiresome")["commentId"]
    stranger.comment(post_id, "C", moderator.comment(post_id, "B", a)["commentId"])
    stranger.api("PUT", "users/stranger/block", expect=403)
    for caller in (stranger, moderator):
        caller.post("/u/author/block/")
    tree = flatten(stranger.read(f"posts/{post_id}/comments")["tree"])
    assert [(c["body"], c["blocked"]) for c in tree] == [(None, True), ("B", False), ("C", False)]
    for path in (f"/r/tea/comments/{post_id[3:]}/", "/u/author/", f"/things/{a}/reply/", f"/v1/comments/{a}"):
        assert not re.search("tiresome|Too hot", stranger.page(path)), path
        assert "tiresome" in moderator.page(path), "a moderator has to see their own community"


def test_a_profile_mixes_posts_and_comments_by_time(post_id, author, visitor):
    written = [post_id, author.comment(post_id)["commentId"], author.submit()["postId"]]
    written += [author.comment(post_id)["commentId"] for _ in range(2)]
    author.api("PATCH", "me", {"about": " <i>Tea</i>\n lover "})
    for limit in (1, 2, 25):
        assert item_ids(visitor, "users/author/activity", limit=limit) == written[::-1]
    page = visitor.page("/u/author/")
    assert re.findall('<article [^>]*id="(.+?)"', page) == written[::-1]
    assert "&lt;i&gt;Tea&lt;/i&gt; lover" in page


def test_preferences_change_the_pages_and_leave_the_api_as_it_is(tea, stranger):
    old, new = PostFactory(community=tea, ups=900), PostFactory(community=tea)
    comments = ids_of(CommentFactory(post=old, ups=9), CommentFactory(post=old))
    chosen = {"theme": "dark", "view": "compact", "post_sort": "new", "comment_sort": "new", "nsfw": "show"}
    assert stranger.page("/accounts/settings/").count(" checked") == 4
    assert stranger.post("/accounts/settings/", chosen).status_code == 302
    listing, thread = stranger.page("/r/tea/"), stranger.page(old.get_absolute_url())
    assert re.findall('<article [^>]*id="(.+?)"', listing) == ids_of(new, old)
    assert re.findall('<article class="comment" id="(.+?)"', thread) == comments[::-1]
    assert all(mark in listing for mark in ('data-theme="dark"', 'data-nsfw="show"', "compact-view"))
    assert "data-js-shortcuts" not in listing
    assert stranger.listed("communities/tea/posts") == ids_of(old, new)
    me = stranger.api("PATCH", "me", {"theme": " Light", "staff": True, "coins": 9})
    assert (me["theme"], me["postSort"], me["staff"], me["coins"]) == ("light", "new", False, 0)
    assert list(stranger.api("PATCH", "me", {"postSort": "best"}, expect=400)["errors"]) == ["postSort"]


def test_the_sorts_on_offer_are_the_ones_that_exist():
    assert (PostSort.values, CommentSort.values) == (list(SORTS), list(walk.SORTS))
