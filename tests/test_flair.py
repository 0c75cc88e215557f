import json
import uuid

import pytest

from listings.ordering.rankings import SORTS
from tests.doors import Caller, field_errors, in_threads, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def flair(tea, moderator):
    templates = {
        "question": {"text": " Question ", "colour": "Blue"},
        "official": {"text": "<Official>", "moderatorsOnly": True},
        "taster": {"text": "Taster", "kind": "user"},
        "expert": {"text": "Expert", "kind": "user", "moderatorsOnly": True},
    }
    return {key: moderator.api("POST", "communities/tea/flair", t)["flairId"] for key, t in templates.items()}


def test_only_moderators_keep_the_lists(flair, author, moderator, visitor):
    listed = visitor.read("communities/tea/flair")["flair"]
    assert [one["text"] for one in listed] == ["Question", "<Official>", "Taster", "Expert"]
    assert all(uuid.UUID(one["flairId"]) for one in listed)
    for method, route in (("POST", ""), ("PATCH", f"/{flair['taster']}"), ("DELETE", f"/{flair['taster']}")):
        author.api(method, f"communities/tea/flair{route}", {"text": "Mine"}, expect=403)
    for text in ("QUESTION", " ", "x" * 65):
        assert list(moderator.api("POST", "communities/tea/flair", {"text": text}, expect=400)["errors"]) == [
            "text"
        ]
    author.api("POST", "communities", {"name": "coffee"})
    author.api("DELETE", f"communities/coffee/flair/{flair['taster']}", expect=404)


def test_a_post_takes_only_flair_that_its_author_may_choose(flair, author, moderator):
    assert author.submit(flairId=flair["question"])["flair"] == {
        "flairId": flair["question"],
        "text": "Question",
        "colour": "blue",
    }
    for wrong in (flair["official"], flair["taster"], str(uuid.uuid4()), "Question"):
        refused = author.api("POST", "communities/tea/posts", {"title": "x", "flairId": wrong}, expect=400)
        assert list(refused["errors"]) == ["flairId"]
    assert "&lt;Official&gt;" in moderator.page(moderator.submit(flairId=flair["official"])["permalink"])


def test_flair_can_be_required_where_there_is_some_to_choose(flair, post_id, author, moderator):
    assert moderator.api("PATCH", "communities/tea", {"flairRequired": True})["flairRequired"]
    assert "need a flair" in field_errors(author.post("/r/tea/submit/", {"title": "x"}))["flair_id"]
    post = author.submit(flairId=flair["question"])
    author.api("PATCH", f"posts/{post['postId']}", {"flairId": ""}, expect=400)
    author.api("PATCH", f"posts/{post_id}", {"spoiler": True})
    moderator.api("DELETE", f"communities/tea/flair/{flair['question']}")
    assert author.submit()["flair"] is None


@pytest.mark.parametrize("sort", SORTS)
def test_a_listing_can_be_narrowed_to_one_flair(flair, author, visitor, sort):
    posts = [author.submit(flairId=flair["question"] if n % 2 else None)["postId"] for n in range(6)]
    work()
    assert len(visitor.listed("communities/tea/posts", sort=sort, limit=2)) == 2
    for named in (flair["question"].upper(), "question "):
        found = visitor.every_listed("communities/tea/posts", sort=sort, flair=named, limit=2)
        assert sorted(found) == sorted(posts[1::2])
    page = visitor.page(f"/r/tea/{sort}/?flair={flair['question']}")
    assert page.count("<article") == 3
    assert f"/r/tea/new/?flair={flair['question']}" in page
    visitor.page("/r/tea/?flair=nothing", expect=404)


def test_changing_or_deleting_a_template_reaches_its_posts(flair, author, moderator, visitor):
    author.submit(flairId=flair["question"])
    assert visitor.read("communities/tea/posts")["posts"][0]["flair"]["text"] == "Question"
    moderator.post(f"/r/tea/about/flair/{flair['question']}/", {"text": "Help", "colour": "red"})
    work()
    assert visitor.read("communities/tea/posts")["posts"][0]["flair"]["text"] == "Help"
    moderator.post(f"/r/tea/about/flair/{flair['question']}/delete/")
    work()
    assert visitor.read("communities/tea/posts")["posts"][0]["flair"] is None


def test_the_author_and_moderators_change_the_marks(flair, post_id, author, stranger, moderator, visitor):
    stranger.api("PATCH", f"posts/{post_id}", {"nsfw": True}, expect=403)
    stranger.page(f"/things/{post_id}/marks/", expect=403)
    moderator.api("PATCH", f"posts/{post_id}", {"body": "Mine", "nsfw": True}, expect=403)
    assert 'class="veil"' not in visitor.page("/r/tea/")
    moderator.api("PATCH", f"posts/{post_id}", {"nsfw": True, "flairId": flair["official"]})
    assert moderator.read("communities/tea/log")["items"][0]["action"] == "mark_post"
    assert "Show NSFW" in visitor.page("/r/tea/")
    assert f'value="{flair["official"]}" id="id_flair_id_1" checked' in author.page(
        f"/things/{post_id}/marks/"
    )
    author.post(f"/things/{post_id}/marks/", {"spoiler": "on", "flair_id": flair["official"]})
    post = visitor.read(f"posts/{post_id}")
    assert (post["nsfw"], post["spoiler"], post["edited"], post["flair"]["text"]) == (
        False,
        True,
        False,
        "<Official>",
    )


def test_user_flair_and_the_moderators_mark_stand_beside_the_name(flair, post_id, author, moderator, visitor):
    route = "communities/tea/user-flair/author"
    author.api("PUT", route, {"flairId": flair["expert"]}, expect=400)
    author.api("PUT", "communities/tea/user-flair/moderator", {"flairId": flair["taster"]}, expect=403)
    author.post("/r/tea/flair/", {"flair_id": flair["taster"]})
    written = [caller.comment(post_id) for caller in (author, moderator)]
    assert written == [
        caller.read(f"comments/{c['commentId']}")
        for caller, c in zip((author, moderator), written, strict=True)
    ]
    assert (written[0]["authorFlair"]["text"], written[1]["authorFlair"]) == ("Taster", None)
    assert [comment["authorIsModerator"] for comment in written] == [False, True]
    moderator.api("PUT", route, {"flairId": flair["expert"]})
    work()
    page = visitor.page(f"/r/tea/comments/{post_id[3:]}/")
    assert (page.count(">Expert<"), page.count(">Mod<"), page.count(">OP<")) == (2, 1, 1)
    author.api("POST", "communities", {"name": "coffee"})
    assert author.submit("coffee")["authorFlair"] is None
    author.api("DELETE", route)
    assert author.submit()["authorFlair"] is None


@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("no_rate_limits")
def test_deleting_flair_or_a_poll_while_it_is_being_used_fails_nobody(tea, author, moderator):
    people = [Caller.new() for _ in range(4)]
    for _ in range(5):
        flair_id = moderator.api("POST", "communities/tea/flair", {"text": "Brief"})["flairId"]
        poll = author.submit(poll={"options": ["a", "b"]})
        rounds = [
            [(moderator, "DELETE", f"communities/tea/flair/{flair_id}", {})]
            + [(one, "POST", "communities/tea/posts", {"title": "x", "flairId": flair_id}) for one in people],
            [(author, "DELETE", f"posts/{poll['postId']}", {})]
            + [
                (one, "PUT", f"posts/{poll['postId']}/poll-vote", poll["poll"]["options"][0])
                for one in people
            ],
        ]
        for requests in rounds:
            answers = in_threads(
                lambda r: r[0].generic(r[1], f"/v1/{r[2]}", json.dumps(r[3]), "application/json"), requests
            )
            assert answers[0].status_code == 204
            assert {answer.status_code for answer in answers} <= {201, 204, 400, 403}
