import pytest

from communities.models import Permission
from tests.doors import Caller, in_threads
from tests.factories import PASSWORD
from tests.moderation.steps import letters, logged, queued, report

TEAM = "communities/tea/moderators"


def team(caller):
    return [(one["username"], one["permissions"]) for one in reversed(caller.read(TEAM)["members"])]


def test_nobody_is_on_the_team_until_they_accept(tea, moderator, stranger, author):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    stranger.api("POST", "communities/tea/accept-invitation", expect=404)
    assert "nobody with that name" in moderator.post("/mod/r/tea/team/", {"username": "x"}).text
    for name in (" u/Stranger ", "author"):
        moderator.post("/mod/r/tea/team/", {"username": name, "permissions": ["mail", "posts"]})
    assert letters(stranger)[0][0] == "You are invited to moderate r/tea"
    assert stranger.read("me/invitations")["items"][0]["permissions"] == ["posts", "mail"]
    stranger.read("communities/tea", expect=403)

    page = stranger.read("inbox")["items"][0]["permalink"]
    assert "Modmail" in stranger.page(page)
    assert "Leave the team" in stranger.post(page, follow=True).text
    author.post(page, {"decline": ""})
    author.api("POST", "communities/tea/accept-invitation", expect=404)
    assert team(stranger) == [("moderator", Permission.values), ("stranger", ["posts", "mail"])]
    assert [action for action, _ in logged(moderator)[1:]] == [
        *["invite_moderator"] * 2,
        "add_moderator",
        "end_invitation",
    ]


def test_seniority_runs_one_way(enlist, moderator, stranger, author):
    enlist(stranger), enlist(author)
    for method, body in (("DELETE", None), ("PATCH", {"permissions": []})):
        for junior, senior in ((stranger, "moderator"), (author, "stranger")):
            assert "after you" in junior.api(method, f"{TEAM}/{senior}", body, expect=403)["detail"]
    stranger.post("/mod/r/tea/team/author/", {"permissions": ["flair"]})
    assert team(author)[2] == ("author", ["flair"])
    stranger.post("/mod/r/tea/team/author/", {"dismiss": ""})
    author.read("communities/tea/queue", expect=403)


def test_nobody_hands_out_more_than_they_have(enlist, moderator, stranger, author):
    enlist(stranger, ["team", "mail"])
    stranger.api("PUT", "communities/tea/invitations/author", {"permissions": ["config"]}, expect=403)
    moderator.api("PUT", "communities/tea/invitations/author")
    stranger.api("PUT", "communities/tea/invitations/author", expect=403)
    moderator.api("DELETE", "communities/tea/invitations/author")
    stranger.api("PUT", "communities/tea/invitations/author")
    moderator.api("PATCH", f"{TEAM}/stranger", {"permissions": ["team"]})
    author.api("POST", "communities/tea/accept-invitation", expect=403)
    enlist(author, [])
    stranger.api("PATCH", f"{TEAM}/author", {"permissions": ["posts"]}, expect=403)


@pytest.mark.parametrize("permission", Permission.values)
def test_each_permission_opens_its_own_doors_and_no_other(post_id, enlist, moderator, stranger, permission):
    flair = moderator.api("POST", "communities/tea/flair", {"text": "Green"})["flairId"]
    enlist(stranger, [permission])
    report(post_id)
    assert queued(stranger) == [post_id] * (permission == "posts")
    assert ("/remove/" in stranger.page("/r/tea/")) == (permission == "posts")
    calls = {
        "posts": [("PUT", f"{act}/{post_id}", {}) for act in ("locks", "pins", "approvals", "removals")],
        "users": [
            *(("PUT", f"communities/tea/{act}/author", {}) for act in ("members", "mutes", "bans")),
            ("POST", "communities/tea/people/author/notes", {"text": "x"}),
            ("GET", "communities/tea/requests", None),
        ],
        "mail": [
            ("GET", "communities/tea/modmail", None),
            ("POST", "communities/tea/modmail/outgoing", {"subject": "x", "body": "x"}),
        ],
        "flair": [
            ("POST", "communities/tea/flair", {"text": "x"}),
            ("DELETE", "communities/tea/user-flair/author", None),
        ],
        "config": [("PATCH", "communities/tea", {"title": "x"})],
        "team": [("PUT", "communities/tea/invitations/author", {})],
    }
    calls["posts"].insert(0, ("PATCH", f"posts/{post_id}", {"nsfw": True}))
    calls["flair"].append(("PATCH", f"posts/{post_id}", {"flairId": flair}))
    for needed, its_calls in calls.items():
        for call in its_calls:
            stranger.api(*call, expect=None if needed == permission else 403)
    for needed, tool in (("posts", "queue"), ("users", "members"), ("mail", "modmail")):
        stranger.page(f"/mod/r/tea/{tool}/", expect=200 if needed == permission else 403)
        assert (f"/mod/r/tea/{tool}/" in stranger.page("/mod/r/tea/team/")) == (needed == permission)


def test_the_last_moderator_leaves_only_on_purpose(tea, moderator, visitor):
    assert "last moderator" in moderator.api("DELETE", f"{TEAM}/moderator", expect=403)["detail"]
    assert "last moderator" in moderator.post("/mod/r/tea/team/moderator/", {"dismiss": ""}, follow=True).text
    assert "last moderator of r/tea" in moderator.page("/accounts/delete/")
    assert len(team(visitor)) == 1
    moderator.api("DELETE", f"{TEAM}/moderator?abandon=true")
    assert team(visitor) == []


@pytest.mark.parametrize("by_deletion", [False, True])
def test_whoever_becomes_the_most_senior_gets_every_permission(enlist, moderator, stranger, by_deletion):
    enlist(stranger, [])
    assert "last moderator" not in moderator.page("/accounts/delete/")
    stranger.api("PATCH", "communities/tea", {"title": "Mine"}, expect=403)
    moderator.api("DELETE", *(("me", {"password": PASSWORD}) if by_deletion else (f"{TEAM}/moderator",)))
    stranger.api("PATCH", "communities/tea", {"title": "Mine"})


@pytest.mark.django_db(transaction=True)
def test_of_two_moderators_who_leave_at_once_one_stays(enlist, moderator, stranger):
    enlist(stranger)
    answers = in_threads(lambda one: one.delete(f"/v1/{TEAM}/{one.user}").status_code, [moderator, stranger])
    assert (sorted(answers), len(team(Caller()))) == ([204, 403], 1)
