"""The contract of both back ends: nothing hidden shows, whether or not the indexer has run since."""

import pytest

from tests.doors import Caller, work
from tests.factories import PASSWORD
from tests.search.steps import every_found, facets, found

pytestmark = pytest.mark.usefixtures("each_backend")


def assert_no_trace(caller, q, **query):
    answer = caller.read("search", q=q, **query)
    assert (answer["results"], answer["total"], answer["after"]) == ([], 0, None)
    assert not any(answer["facets"].values())
    page = caller.get("/search/", {"q": q, **query}).text
    assert "0 results" in page
    assert "<mark>" not in page


@pytest.mark.parametrize("kind", ["posts", "comments"])
def test_removed_restored_edited_and_deleted(post_id, author, moderator, visitor, kind):
    if kind == "posts":
        thing_id = author.submit(body="samovar")["postId"]
    else:
        thing_id = author.comment(post_id, "samovar")["commentId"]
    work()
    moderator.api("PUT", f"removals/{thing_id}")
    for _ in ("while the index lags", "and afterwards"):
        for caller in (visitor, author, moderator):
            assert_no_trace(caller, "samovar", type=kind)
        work()
    moderator.api("DELETE", f"removals/{thing_id}")
    work()
    assert found(visitor, "samovar", type=kind) == [thing_id]

    author.api("PATCH" if kind == "posts" else "PUT", f"{kind}/{thing_id}", {"body": "teapot"})
    assert "samovar" not in str(visitor.read("search", q="samovar", type=kind))
    work()
    assert (found(visitor, "samovar", type=kind), found(visitor, "teapot", type=kind)) == ([], [thing_id])
    author.api("DELETE", f"{kind}/{thing_id}")
    assert_no_trace(visitor, "teapot", type=kind)


def test_what_is_held_is_found_once_it_is_approved(post_id, author, moderator, visitor):
    rule = "body: samovar\naction: filter\ncomment: 'Held for {{body}}'"
    moderator.api("PUT", "communities/tea/automod", {"config": rule})
    comment_id = author.comment(post_id, "samovar")["commentId"]
    work()
    assert_no_trace(visitor, "samovar", type="comments")
    moderator.api("DELETE", f"removals/{comment_id}")
    work()
    assert found(visitor, "samovar", type="comments") == [comment_id]


def test_a_private_community(tea, author, moderator, stranger, staff, visitor):
    moderator.api("PATCH", "communities/tea", {"description": "samovar"})
    post_id = author.submit(title="samovar")["postId"]
    expected = {
        "posts": post_id,
        "comments": author.comment(post_id, "samovar")["commentId"],
        "communities": "tea",
    }
    moderator.api("PUT", "communities/tea/members/author")
    work()
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    for kind, key in expected.items():
        for caller in (author, moderator, staff):
            assert found(caller, "samovar", type=kind) == [key]
        for caller in (visitor, stranger):
            assert_no_trace(caller, "samovar", type=kind)
            assert_no_trace(caller, "", type=kind, community="tea")
    assert "samovar" not in stranger.page(f"/search/?postId={post_id}")
    assert stranger.read("search/suggestions", q="te")["communities"] == []
    assert "r/tea" in author.page("/search/suggestions/?q=te")
    moderator.api("DELETE", "communities/tea/members/author")
    assert_no_trace(author, "samovar")


def test_a_crosspost_is_not_found_by_a_title_that_it_may_not_show(tea, author, moderator, visitor):
    moderator.api("POST", "communities", {"name": "coffee"})
    original = author.submit(title="samovar")["postId"]
    copy = author.submit("coffee", title="samovar", crosspostOf=original)["postId"]
    moderator.api("PUT", f"removals/{original}")
    work()
    assert_no_trace(visitor, "samovar")
    moderator.api("DELETE", f"removals/{original}")
    work()
    assert found(visitor, "samovar", community="coffee") == [copy]
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert_no_trace(visitor, "samovar")


def test_a_deleted_accounts_name_finds_nothing(post_id, author, visitor):
    work()
    author.api("DELETE", "me", {"password": PASSWORD})
    assert_no_trace(visitor, "author:author")
    assert (found(visitor, "oolong"), facets(visitor, "oolong")["author"]) == ([post_id], {})


def test_pages_stay_full_around_what_a_reader_has_blocked(import_rows, stranger):
    import_rows(
        *({"id": f"a{n}", "title": "Kettle", "score": 50} for n in range(130)),
        *({"id": f"b{n}", "title": "Kettle", "author": "Bo", "score": n * 20} for n in range(5)),
    )
    stranger.api("PUT", "users/Ada/block")
    assert found(stranger, "kettle", sort="top", limit=3) == ["t3_b4", "t3_b3", "t3_b2"]
    assert every_found(stranger, "kettle", limit=2) == [f"t3_b{n}" for n in range(4, -1, -1)]
    assert facets(stranger, "kettle")["author"] == {"reddit:Bo": 5}


def test_nsfw_is_veiled_or_hidden_as_the_reader_chose(tea, author, visitor):
    post_id = author.submit(title="Kettle", body="explicit kettle", nsfw=True)["postId"]
    author.comment(post_id, "kettle")
    work()
    assert visitor.read("search", q="kettle")["results"][0]["snippet"] == "<mark>Kettle</mark>"
    assert "explicit" not in visitor.page("/search/?q=kettle")
    for kind in ("posts", "comments"):
        assert_no_trace(Caller.new(nsfw="hide"), "kettle", type=kind)
