"""Locking, pinning, distinguishing, and the log of them."""

import re

import pytest

from tests.doors import work
from tests.factories import PostFactory
from tests.moderation.steps import letters, logged


def test_a_locked_post_or_comment_takes_replies_from_moderators_alone(post_id, author, moderator):
    comment, page = author.comment(post_id)["commentId"], author.read(f"posts/{post_id}")["permalink"]
    author.api("PUT", f"locks/{comment}", expect=403)
    moderator.api("PUT", f"locks/{comment}")
    assert "locked" in author.comment(post_id, parent=comment, expect=403)["detail"]
    assert f"/things/{comment}/reply/" not in author.page(page)
    free = author.comment(post_id)["commentId"]
    assert f"/things/{free}/reply/" in author.page(page)

    moderator.post(f"/things/{post_id}/lock/")
    assert author.read(f"posts/{post_id}")["locked"] is True
    assert "/reply/" not in (shown := author.page(page))
    assert "have locked this post" in shown
    for parent in (None, free):
        author.comment(post_id, parent=parent, expect=403)
        moderator.comment(post_id, parent=parent)
    for _ in range(2):
        moderator.api("DELETE", f"locks/{post_id}")
    author.comment(post_id)
    assert [action for action, _ in logged(moderator)] == ["lock", "lock", "unlock"]


def test_two_announcements_lead_hot_and_appear_once(tea, moderator, visitor):
    ids = [str(PostFactory(community=tea, ups=10**n).thing_id) for n in range(6)]
    assert visitor.listed("communities/tea/posts") == ids[::-1]
    for post_id in (ids[0], ids[4], ids[4]):
        moderator.api("PUT", f"pins/{post_id}")
    assert "two announcements" in moderator.api("PUT", f"pins/{ids[1]}", expect=403)["detail"]
    assert visitor.every_listed("communities/tea/posts", limit=3) == [ids[n] for n in (0, 4, 5, 3, 2, 1)]
    assert len(visitor.listed("communities/tea/posts", limit=3)) == 3
    assert visitor.page("/r/tea/").count(">Pinned<") == 2
    assert (
        visitor.listed("communities/tea/posts", sort="top")
        == visitor.listed("communities/all/posts")
        == ids[::-1]
    )

    moderator.api("PUT", f"removals/{ids[0]}")
    moderator.api("PUT", f"pins/{ids[0]}", expect=403)
    moderator.api("PUT", f"pins/{ids[1]}")
    moderator.api("DELETE", f"pins/{ids[4]}")
    work()
    assert visitor.listed("communities/tea/posts") == [ids[n] for n in (1, 5, 4, 3, 2)]


@pytest.mark.parametrize("sort", ["best", "new", "old"])
@pytest.mark.parametrize("limit", [1, 3, 200])
def test_a_pinned_comment_leads_every_sort_and_each_comment_is_reached_once(
    post_id, author, moderator, visitor, sort, limit
):
    ids = [author.comment(post_id)["commentId"] for _ in range(5)]
    reply = author.comment(post_id, parent=ids[2])["commentId"]
    visitor.read(f"posts/{post_id}/comments", sort=sort, limit=limit)
    moderator.api("PUT", f"pins/{reply}", expect=403)
    for comment in (ids[1], ids[2]):
        moderator.api("PUT", f"pins/{comment}")
    found = visitor.every_comment(post_id, sort=sort, limit=limit)
    assert [one["commentId"] for one in found if one["pinned"]] == [found[0]["commentId"]] == [ids[2]]
    assert sorted(one["commentId"] for one in found) == sorted([*ids, reply])

    moderator.api("PUT", f"removals/{ids[2]}")
    found = visitor.every_comment(post_id, sort=sort, limit=limit)
    assert (len(found), any(one["pinned"] for one in found)) == (6, False)


def test_moderators_distinguish_only_their_own(post_id, author, moderator, visitor):
    own = moderator.comment(post_id)
    moderator.api("PUT", f"distinctions/{post_id}", expect=403)
    author.api("PUT", f"distinctions/{post_id}", expect=403)
    assert "Speaking as" not in visitor.page(own["permalink"])
    assert "/distinguish/" in moderator.page(f"/things/{own['commentId']}/moderate/")
    moderator.post(f"/things/{own['commentId']}/distinguish/")
    assert "Speaking as a moderator" in visitor.page(own["permalink"])
    moderator.api("DELETE", f"distinctions/{own['commentId']}")
    assert visitor.read(f"comments/{own['commentId']}")["distinguished"] is False


def test_a_suggested_sort_opens_the_page_until_the_reader_chooses(post_id, moderator, visitor):
    def sort_of(path):
        return re.search('data-sort="(\\w+)"', visitor.page(path))[1]

    page = visitor.read(f"posts/{post_id}")["permalink"]
    moderator.post(f"/things/{post_id}/moderate/", {"sort": "new"})
    assert (sort_of(page), sort_of(f"{page}?sort=top")) == ("new", "top")
    moderator.api("DELETE", f"posts/{post_id}/suggested-sort")
    assert sort_of(page) == "best"


def test_the_author_hears_of_a_removal_once_and_of_spam_never(rules, post_id, author, moderator):
    rude, junk = (author.comment(post_id)["commentId"] for _ in range(2))
    for _ in range(2):
        moderator.post(f"/things/{rude}/remove/", {"rule": "Be kind", "reason": "No *names*"})
    moderator.api("PUT", f"removals/{junk}", {"spam": True, "reason": "A bot"})
    assert letters(author) == [("Your comment in r/tea was removed", "Be kind — No *names*")]
    assert author.read(f"comments/{junk}")["removalReason"] is None
    assert logged(moderator)[1:] == [("remove_comment", "Be kind — No *names*"), ("spam", "A bot")]


def test_a_public_log_shows_acts_and_reasons_but_no_private_matter(post_id, moderator, stranger, visitor):
    moderator.api("PUT", f"removals/{post_id}", {"reason": "Off <topic>"})
    moderator.api("PUT", "communities/tea/bans/stranger", {"days": 2})
    moderator.api("POST", "communities/tea/people/stranger/notes", {"text": "Watch"})
    visitor.read("communities/tea/log", expect=401)
    stranger.page("/r/tea/about/log/", expect=403)
    assert "/about/log/" not in visitor.page("/r/tea/")

    moderator.api("PATCH", "communities/tea", {"publicLog": True})
    assert "/about/log/" in visitor.page("/r/tea/")
    entries = visitor.read("communities/tea/log")["items"]
    assert [(one["action"], one["targetUser"], one["details"]) for one in entries] == [
        ("edit_settings", None, "public_log"),
        ("ban", "stranger", "2 days"),
        ("remove_post", None, "Off <topic>"),
    ]
    assert "Off &lt;topic&gt;" in visitor.page("/r/tea/about/log/")
    assert logged(visitor, action="add_note") == []
    assert logged(moderator, action="add_note", moderator="u/MODERATOR") == [("add_note", "")]
    assert "Off &lt;topic&gt;" in moderator.page("/mod/r/tea/log/?action=remove_post")
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    visitor.read("communities/tea/log", expect=403)
