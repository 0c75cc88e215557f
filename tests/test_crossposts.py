import pytest
from django.db import connection

from listings.ordering.rankings import SORTS
from posts import content
from tests.doors import work
from tests.factories import image_file

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]


@pytest.fixture
def coffee(stranger):
    stranger.api("POST", "communities", {"name": "coffee"})


@pytest.fixture
def shared(coffee, post_id, stranger):
    return stranger.submit("coffee", title="Oolong at 90 degrees", crosspostOf=post_id)


def everything_about(caller, post):
    paths = (post["permalink"], "/r/coffee/new/", "/r/coffee/.rss", "/v1/communities/coffee/posts?sort=new")
    return "".join(map(caller.page, paths))


def test_it_shows_the_original_and_has_a_life_of_its_own(shared, post_id, author, stranger, moderator):
    assert (shared["kind"], shared["crosspostOf"]) == ("crosspost", post_id)
    assert shared["original"]["body"] == "Too hot?"
    author.vote(shared["postId"], -1)
    author.comment(shared["postId"])
    work()
    facts = [author.read(f"posts/{pk}") for pk in (post_id, shared["postId"])]
    assert [(post["score"], post["commentCount"]) for post in facts] == [(1, 0), (0, 1)]
    moderator.api("PUT", f"removals/{shared['postId']}", expect=403)
    stranger.api("PUT", f"removals/{shared['postId']}")
    assert moderator.read(f"posts/{post_id}")["status"] == "visible"


def test_it_follows_edits_marks_removal_restoring_and_deletion(shared, post_id, author, moderator, visitor):
    assert "Too hot?" in everything_about(visitor, shared)
    author.api("PATCH", f"posts/{post_id}", {"body": "Too cold?", "nsfw": True})
    assert "Too cold?" in everything_about(visitor, shared)
    assert visitor.read(f"posts/{shared['postId']}")["nsfw"]
    for hide, show, notice in (
        (("PUT", f"removals/{post_id}"), ("DELETE", f"removals/{post_id}"), "has been removed"),
        (*(("PATCH", "communities/tea", {"access": a}) for a in ("private", "public")), "now private"),
    ):
        moderator.api(*hide)
        for reader in (visitor, moderator):
            text = everything_about(
                reader, shared | {"permalink": shared["permalink"].rsplit("/", 2)[0] + "/"}
            )
            assert notice in text
            assert "Too cold?" not in text
            assert "oolong" not in text.lower()
        moderator.api(*show)
        assert visitor.read(f"posts/{shared['postId']}")["title"] == "Oolong at 90 degrees"
    author.api("DELETE", f"posts/{post_id}")
    after = visitor.read(f"posts/{shared['postId']}")
    assert (after["status"], after["title"], after["original"]["status"]) == (
        "visible",
        "[unavailable]",
        "deleted",
    )


def test_it_does_not_bring_back_a_blocked_author(shared, stranger, moderator, visitor):
    for reader in (moderator, stranger):
        reader.api("PUT", "users/author/block")
    paths = (shared["permalink"], "/r/coffee/new/", "/u/stranger/", "/v1/communities/coffee/posts?sort=new")
    for path in (*paths, f"/v1/posts/{shared['postId']}"):
        assert "Too hot?" not in moderator.page(path), path
        assert "Too hot?" in visitor.page(path), path
        assert "Too hot?" in stranger.page(path), "a moderator has to see their own community"
    assert "by someone you have blocked" in moderator.page(shared["permalink"])
    original = moderator.read(f"posts/{shared['postId']}")["original"]
    assert (original["blocked"], original["author"]) == (True, None)


def test_it_cannot_shed_a_mark_that_the_original_has(coffee, tea, author, stranger):
    shared = stranger.submit("coffee", crosspostOf=author.submit(nsfw=True)["postId"], spoiler=True)
    route = f"posts/{shared['postId']}"
    stranger.api("PATCH", route, {"nsfw": False}, expect=403)
    assert not stranger.api("PATCH", route, {"nsfw": True, "spoiler": False})["spoiler"]


def test_a_stored_answer_does_not_outlive_the_original(coffee, post_id, author, stranger):
    request = ("POST", "communities/coffee/posts", {"title": "x", "crosspostOf": post_id})
    stranger.api(*request, headers={"Idempotency-Key": "k"})
    author.api("DELETE", f"posts/{post_id}")
    stranger.api(*request, headers={"Idempotency-Key": "k"}, expect=410)


def test_a_title_of_its_own_stays(coffee, post_id, stranger, moderator):
    shared = stranger.submit("coffee", title="Look at this", crosspostOf=post_id)
    moderator.api("PUT", f"removals/{post_id}")
    assert stranger.read(f"posts/{shared['postId']}")["title"] == "Look at this"


def test_what_cannot_be_crossposted(coffee, post_id, author, stranger, moderator):
    def refusal(caller, community, thing_id, status, **more):
        body = {"title": "x", "crosspostOf": thing_id, **more}
        return caller.api("POST", f"communities/{community}/posts", body, expect=status)["detail"]

    assert "already in" in refusal(stranger, "tea", post_id, 400)
    assert "Only a post" in refusal(stranger, "coffee", author.comment(post_id)["commentId"], 400)
    assert "not several" in refusal(stranger, "coffee", post_id, 400, url="example.org")
    moderator.api("PUT", f"removals/{(removed := author.submit()['postId'])}")
    assert "removed" in refusal(author, "coffee", removed, 403)
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert "private" in refusal(moderator, "coffee", post_id, 403)
    refusal(stranger, "coffee", post_id, 404)
    assert "crosspost=" not in moderator.page(f"/r/tea/comments/{post_id[3:]}/")


def test_crossposting_a_crosspost_shares_the_original(shared, post_id, author):
    author.api("POST", "communities", {"name": "drinks"})
    assert author.submit("drinks", crosspostOf=shared["postId"])["crosspostOf"] == post_id


@pytest.mark.parametrize("sort", SORTS)
def test_home_shows_one_of_a_set_on_whatever_page(shared, post_id, author, stranger, moderator, sort):
    author.api("POST", "communities", {"name": "drinks"})
    family = {post_id, shared["postId"], author.submit("drinks", crosspostOf=post_id)["postId"]}
    others = {author.submit(name)["postId"] for name in ("tea", "coffee")}
    for name in ("tea", "coffee"):
        author.api("PUT", f"communities/{name}/subscription")
    work()
    home = author.every_listed("feed", sort=sort, limit=1)
    assert (len(home), len(family & set(home)), others <= set(home)) == (3, 1, True)
    assert set(stranger.listed("feed", sort=sort)) & family == {shared["postId"]}, "the one that they can get"
    assert family <= set(author.listed("communities/all/posts", sort=sort))


def test_through_the_pages(coffee, tea, author, stranger):
    media = author.upload(image_file()).json()
    original = author.submit(title="My pot", mediaId=media["mediaId"])
    address = f"/r/coffee/submit/?crosspost={original['postId']}"
    choices = stranger.page(f"/submit/?crosspost={original['postId']}")
    assert address in choices
    assert "/r/tea/submit/" not in choices
    assert 'value="My pot"' in stranger.page(address)
    assert media["previewUrl"] in stranger.post(address, {"title": "My pot"}, follow=True).text


def test_the_original_is_not_locked_while_a_crossposts_text_is_rendered(
    coffee, post_id, stranger, monkeypatch
):
    """A long text can take seconds, and the tally would wait that long to count a vote on the original."""
    render, steps = content.render_or_refuse, []

    def note_lock(execute, sql, *rest):
        if "posts_post" in sql and "UPDATE" in sql:
            steps.append("lock")
        return execute(sql, *rest)

    monkeypatch.setattr(content, "render_or_refuse", lambda text: steps.append("render") or render(text))
    with connection.execute_wrapper(note_lock):
        assert stranger.submit("coffee", body="*Look*", crosspostOf=post_id)["crosspostOf"] == post_id
    assert steps[:2] == ["render", "lock"]
