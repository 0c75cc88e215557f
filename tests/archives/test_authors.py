"""Imported authors: placeholders, handing over and erasing."""

import re

import pytest
from django.utils import timezone

from accounts.models import User
from comments.models import Comment
from communities.models import Community, FlairTemplate
from interop.models import ClaimLink
from posts.models import Post
from tests.archives.steps import comment, outline, post
from tests.doors import Caller, work, wrong_counters
from tests.factories import PASSWORD
from tests.search.steps import found

pytestmark = pytest.mark.django_db


def test_an_imported_author_is_a_placeholder_that_nobody_becomes(load, visitor):
    load([post(), comment("c1", author="ADA")])
    assert [visitor.read("comments/t1_c1")[key] for key in ("author", "authorImported")] == ["Ada", True]
    assert visitor.read("users/ada")["karma"] == 13
    for name in ("Ada", "reddit:Ada"):
        for password in ("", "!", PASSWORD):
            visitor.api("POST", "tokens", {"username": name, "password": password}, expect=401)
    visitor.api("POST", "accounts", {"username": "ada", "password": PASSWORD}, expect=201)
    assert visitor.listed("users/ada/posts") == []
    assert "First flight" in visitor.page("/u/reddit:Ada/")


@pytest.fixture
def history(load):
    mine = {"author": "Ada", "body": "Samovar", "author_flair_text": "Pilot"}
    load([post(), comment("c1", **mine), comment("c2", "t1_c1"), comment("c3", **mine)])


def test_staff_hand_a_history_over_with_a_link_that_works_once(
    history, load, staff, author, stranger, visitor, monkeypatch
):
    monkeypatch.setattr("interop.authors.handover.BATCH_SIZE", 1)
    for voter in (author, stranger):
        voter.vote("t1_c1", 1)
    stranger.api("POST", "imported-authors/ada/link", expect=403)
    link = staff.api("POST", "imported-authors/ada/link")["url"]
    assert "Log in to the account" in visitor.page(link)
    assert visitor.post(link).status_code == 401
    assert "u/author" in author.page(link)
    assert visitor.read("posts/t3_p1")["author"] == "Ada", "looking changes nothing"

    assert author.post(link).url == "/u/author/"
    assert (stranger.post(link).status_code, stranger.get(link).status_code) == (404, 404)
    work()
    work()
    shown = visitor.read("posts/t3_p1")
    assert (shown["author"], shown["authorImported"], shown["authorFlair"]["text"]) == (
        "author",
        False,
        "Pilot",
    )
    assert (visitor.read("users/author")["karma"], wrong_counters()) == (12 + 2 + 1, [])
    assert sorted(found(visitor, "samovar", type="comments", author="author")) == ["t1_c1", "t1_c3"]
    visitor.read("users/ada", expect=404)

    author.api("DELETE", "comments/t1_c3")
    author.api("PUT", "comments/t1_c1", {"body": "Edited here"})
    load([comment("c4", author="ADA", score=5), comment("c3", author="Ada"), comment("c1", body="[deleted]")])
    assert (visitor.read("comments/t1_c4")["author"], visitor.read("users/author")["karma"]) == ("author", 20)
    assert [visitor.read(f"comments/t1_c{n}")["body"] for n in (1, 3)] == ["Edited here", None]


def test_a_link_can_be_replaced_or_withdrawn_and_expires(history, staff, author):
    def issue():
        return {"code": staff.api("POST", "imported-authors/reddit:Ada/link")["code"]}

    replaced, withdrawn = issue(), issue()
    author.api("POST", "me/claims", replaced, expect=404)
    staff.api("DELETE", "imported-authors/Ada/link")
    author.api("POST", "me/claims", withdrawn, expect=404)
    expired = issue()
    ClaimLink.objects.update(expires_at=timezone.now())
    author.api("POST", "me/claims", expired, expect=404)
    author.api("POST", "me/claims", issue())
    assert author.listed("users/author/posts") == ["t3_p1"]


def test_an_erased_author_stays_erased_and_a_local_namesake_is_untouched(history, load, staff, visitor):
    namesake = Caller.new(username="ada")
    own = namesake.comment("t3_p1", "Mine")["commentId"]
    link = staff.api("POST", "imported-authors/ada/link")["url"]
    assert "Samovar" in visitor.page("/r/kites/comments/p1/")
    namesake.api("DELETE", "imported-authors/ada", expect=403)
    staff.api("DELETE", "imported-authors/ada")
    assert "Ada" not in visitor.page("/r/kites/comments/p1/")
    staff.api("DELETE", "imported-authors/ada", expect=404)
    namesake.page(link, expect=404)
    work()

    again = {"author": "aDa", "body": "Samovar", "author_flair_text": "Samovar", "link_flair_text": "Samovar"}
    load([comment("c6", "t1_c5")])
    load(
        [
            post(),
            post(id="p2", title="Samovar", **again),
            *(comment(id, **again) for id in ("c1", "c4", "c5")),
        ]
    )
    work()
    assert {id for id, _, body in outline() if body} == {own, "t1_c2", "t1_c6"}
    rows = [[*model.objects.values()] for model in (Post, Comment, User, FlairTemplate)]
    assert re.findall("Samovar|First flight|(?i:reddit:ada)", str(rows)) == []


def test_an_erased_author_leaves_no_flair_of_their_own_and_no_profile(history, load, staff, visitor):
    shared = [comment(f"c{n}", author=name, author_flair_text="Crew") for n, name in ((8, "Cy"), (9, "Di"))]
    load([post(id="p2", subreddit="u_Ada"), *shared])
    visitor.read("communities/u_Ada")
    for name in ("ada", "cy"):
        staff.api("DELETE", f"imported-authors/{name}")
    work()
    load([post(id="p2", subreddit="u_Ada"), comment("c7")])
    assert [*FlairTemplate.objects.filter(kind="user").values_list("text", flat=True)] == ["Crew"]
    visitor.read("communities/u_Ada", expect=404)
    assert "Ada" not in visitor.page("/comments/p2", follow=True) + visitor.page("/communities/")


def test_no_rule_takes_an_imported_author_for_a_newcomer(history, staff, author):
    author.post(staff.api("POST", "imported-authors/ada/link")["url"])
    fresh = author.submit("kites")["postId"]
    config = "author: {account_age: < 7 days}\naction: filter"
    [rule] = staff.api("POST", "communities/kites/automod/dry-run", {"config": config})["rules"]
    assert [example["thingId"] for example in rule["examples"]] == [fresh]


def test_a_later_import_brings_nothing_of_an_heir_who_has_left(history, load, staff, author, visitor):
    author.post(staff.api("POST", "imported-authors/ada/link")["url"])
    author.api("DELETE", "me", {"password": PASSWORD})
    load([comment("c4", author="Ada")])
    assert visitor.read("comments/t1_c4")["status"] == "deleted"


def test_staff_do_both_in_the_admin(history, staff, author, visitor):
    def act(action, name, **more):
        chosen = User.objects.get(username=f"reddit:{name}").pk
        form = {"action": action, "_selected_action": chosen, **more}
        return staff.post("/admin/interop/importedauthor/", form, follow=True).text

    assert ">Ada<" in staff.page("/admin/interop/importedauthor/?q=u/ada")
    author.post(re.search(r"/accounts/claim/[\w-]+/", act("issue_link", "Ada"))[0])
    assert visitor.read("posts/t3_p1")["author"] == "author"
    assert "cannot be undone" in act("erase", "Bo")
    assert visitor.read("comments/t1_c2")["author"] == "Bo"
    assert ">Bo<" not in act("erase", "Bo", confirmed="Erase")
    work()
    assert visitor.read("comments/t1_c2")["status"] == "deleted"
    assert "imported author erased" in staff.page("/admin/communities/modlogentry/")


def test_staff_appoint_an_imported_communitys_first_moderator(history, staff, author):
    author.api("PUT", "removals/t1_c1", expect=403)
    form = {"action": "appoint_moderator", "_selected_action": Community.objects.get().pk}
    refusal = staff.post("/admin/communities/community/", form | {"username": "Ada"}, follow=True)
    assert "cannot log in here" in refusal.text
    staff.post("/admin/communities/community/", form | {"username": "u/author"})
    author.api("PUT", "removals/t1_c1")


def test_a_report_follows_its_comment_to_the_heir(history, staff, author, stranger):
    stranger.api("POST", "reports/t1_c1", {"reason": "Rude"})
    author.api("POST", "me/claims", {"code": staff.api("POST", "imported-authors/ada/link")["code"]})
    assert staff.read("queue")["items"][0]["authorHistory"]["written"] == 3
