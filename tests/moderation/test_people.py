"""Bans, mutes, notes, requests to join, and what staff do."""

import time
import zipfile
from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from communities.models import Community, JoinRequest, ModLogEntry, Restriction
from moderation.models import UserNote
from tests.doors import Caller, field_errors
from tests.factories import PASSWORD
from tests.moderation.steps import letters, logged, report
from tests.moderation.test_admin import act


@pytest.fixture
def taking_part(post_id, author, stranger):
    """Every way for `stranger` to take part in r/tea."""
    poll = author.submit(poll={"options": ["a", "b"]})
    own_post, own = stranger.submit()["postId"], stranger.comment(post_id)["commentId"]
    return [
        ("POST", "communities/tea/posts", {"title": "x"}),
        ("POST", f"posts/{post_id}/comments", {"body": "x"}),
        ("PUT", f"comments/{own}", {"body": "x"}),
        ("PATCH", f"posts/{own_post}", {"body": "x"}),
        ("PATCH", f"posts/{own_post}", {"nsfw": True}),
        ("PUT", f"votes/{post_id}", {"dir": -1}),
        ("PUT", f"posts/{poll['postId']}/poll-vote", {"optionId": poll["poll"]["options"][0]["optionId"]}),
        ("POST", f"reports/{post_id}", {"reason": "x"}),
        ("DELETE", "communities/tea/user-flair/stranger", None),
    ]


def test_a_ban_refuses_every_way_of_taking_part_and_says_why(taking_part, post_id, moderator, stranger):
    for _ in range(2):
        moderator.api("PUT", "communities/tea/bans/STRANGER", {"reason": "Too <loud>"}, expect=204)
    why = "You are banned from r/tea. This is permanent. The reason: Too <loud>"
    for call in (*taking_part, ("POST", f"awards/{post_id}", {"award": "x"})):
        assert stranger.api(*call, expect=403)["detail"] == why
    assert letters(stranger) == [("You are banned from r/tea", "This is permanent. The reason: Too <loud>")]
    for page in ("/r/tea/", stranger.read(f"posts/{post_id}")["permalink"], "/inbox/"):
        assert "Too &lt;loud&gt;" in stranger.page(page)
    assert [stranger.read("communities/tea")[key] for key in ("banned", "canPost")] == [True, False]
    stranger.api("POST", "communities/tea/modmail", {"subject": "Appeal", "body": "Sorry"})
    stranger.api("POST", "communities", {"name": "coffee"})
    stranger.submit("coffee")

    assert "Too &lt;loud&gt;" in moderator.page("/mod/r/tea/people/")
    moderator.post("/mod/r/tea/people/stranger/", {"lift": "ban"})
    for call in taking_part:
        stranger.api(*call)
    assert logged(moderator) == [("ban", "permanent: Too <loud>"), ("unban", "")]


def test_a_timed_ban_ends_by_itself(post_id, moderator, stranger, monkeypatch):
    moderator.post("/mod/r/tea/people/stranger/", {"kind": "ban", "days": "3"})
    assert "This ends on" in stranger.comment(post_id, expect=403)["detail"]
    [ban] = Restriction.objects.all()
    assert round((ban.until - timezone.now()) / timedelta(hours=1)) == 72
    Restriction.objects.update(until=timezone.now() - timedelta(minutes=1))
    monkeypatch.setattr(time, "time", lambda: ban.until.timestamp() + 1)
    assert stranger.read("communities/tea")["canPost"] is True
    stranger.comment(post_id)
    assert moderator.read("communities/tea/bans")["items"] == []
    assert moderator.read("communities/tea/people/stranger")["timesBanned"] == 1


def test_what_a_ban_cannot_be(tea, moderator, stranger, staff):
    for days in (0, -1, 10**30):
        assert (
            "days"
            in moderator.api("PUT", "communities/tea/bans/stranger", {"days": days}, expect=400)["errors"]
        )
    for name, status in (("moderator", 403), ("staff", 403), ("nobody", 404)):
        moderator.api("PUT", f"communities/tea/bans/{name}", expect=status)
    stranger.api("PUT", "communities/tea/bans/stranger", expect=403)
    refused = moderator.post("/mod/r/tea/people/stranger/", {"kind": "ban", "days": 0, "reason": "Kept"})
    assert (list(field_errors(refused)), 'value="Kept"' in refused.text) == (["days"], True)


def test_a_ban_shuts_a_private_community_for_as_long_as_it_lasts(post_id, moderator, author):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    moderator.api("PUT", "communities/tea/members/author")
    moderator.api("PUT", "communities/tea/bans/author", {"reason": "Leaks"})
    author.read(f"posts/{post_id}", expect=404)
    assert "Leaks" in letters(author)[0][1]
    moderator.api("DELETE", "communities/tea/bans/author")
    author.read(f"posts/{post_id}")


def test_a_mute_stops_what_reaches_the_moderators_and_nothing_else(post_id, moderator, stranger):
    moderator.api("PATCH", "communities/tea", {"access": "restricted"})
    mail = {"subject": "x", "body": "x", "reason": "x"}
    thread = stranger.api("POST", "communities/tea/modmail", mail)["modmailId"]
    moderator.api("PUT", "communities/tea/mutes/stranger", {"days": 7})
    routes = (
        "communities/tea/modmail",
        f"modmail/{thread}/messages",
        f"reports/{post_id}",
        "communities/tea/requests",
    )
    for route in routes:
        assert "cannot write to the moderators" in stranger.api("POST", route, mail, expect=403)["detail"]
    stranger.comment(post_id)
    assert [one["username"] for one in moderator.read("communities/tea/mutes")["items"]] == ["stranger"]
    moderator.api("DELETE", "communities/tea/mutes/stranger")
    for route in routes:
        stranger.api("POST", route, mail)


def test_a_community_is_no_way_to_flood_an_inbox(tea, moderator, stranger, settings):
    settings.RATE_LIMITS_ON = True
    mail = {"to": "stranger", "subject": "x", "body": "x"}
    thread = moderator.api("POST", "communities/tea/modmail/outgoing", mail)["modmailId"]
    for number in range(12):
        moderator.api("POST", f"modmail/{thread}/messages", mail)
        moderator.api("PUT", "communities/tea/bans/stranger", {"reason": str(number)})
    assert len(letters(stranger)) == 10
    assert moderator.read("communities/tea/people/stranger")["timesBanned"] == 1


@pytest.mark.parametrize("shield", ["users/moderator/block", "communities/tea/mute"])
def test_a_community_is_no_way_round_a_block_or_a_mute(tea, moderator, stranger, shield):
    stranger.api("PUT", shield)
    moderator.api("PUT", "communities/tea/invitations/stranger")
    moderator.api("POST", "communities/tea/modmail/outgoing", {"to": "stranger", "subject": "x", "body": "x"})
    moderator.api("PUT", "communities/tea/bans/stranger", {"reason": "Abuse"})
    assert (letters(stranger), stranger.read("me/modmail")["items"]) == ([], [])


def test_notes_are_the_teams_and_go_with_the_account(post_id, moderator, author):
    notes = "communities/tea/people/author/notes"
    first = moderator.api("POST", notes, {"text": "One"})["noteId"]
    assert (
        "Two &lt;b&gt;" in moderator.post("/mod/r/tea/people/author/", {"text": "Two <b>"}, follow=True).text
    )
    author.read(notes, expect=403)
    moderator.post("/mod/r/tea/people/author/", {"forget": first})
    moderator.api("DELETE", f"{notes}/{first}", expect=404)
    assert [(note["author"], note["text"]) for note in moderator.read(notes)["items"]] == [
        ("moderator", "Two <b>")
    ]
    assert moderator.get("/mod/r/tea/people/?username=u/AUTHOR").url == "/mod/r/tea/people/author/"

    author.api("POST", f"reports/{post_id}", {"reason": "Mine"})
    report(post_id)
    with zipfile.ZipFile(BytesIO(author.get("/v1/me/export").getvalue())) as export:
        assert b"Mine" in export.read("reports.json")
        assert not any(b"Two" in export.read(name) for name in export.namelist())
    author.api("DELETE", "me", {"password": PASSWORD})
    assert not UserNote.objects.exists()
    assert moderator.read("queue")["items"][0]["authorHistory"] is None
    assert "Too hot?" in moderator.page("/mod/queue/")


def test_asking_to_join(post_id, moderator, stranger, author):
    requests = "communities/tea/requests"
    stranger.api("POST", requests, expect=403)
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert "/r/tea/about/join/" in stranger.page("/r/tea/", expect=403)
    for words in ("Hello", "I <3 tea"):
        stranger.post("/r/tea/about/join/", {"message": words})
    author.api("POST", requests, expect=201)
    assert [one["message"] for one in moderator.read(requests)["items"]] == ["", "I <3 tea"]
    assert "I &lt;3 tea" in moderator.page("/mod/r/tea/members/")
    assert "2 ask to join" in moderator.page("/mod/")

    moderator.post("/mod/r/tea/members/stranger/", {"answer": "approve"})
    moderator.api("DELETE", f"{requests}/author")
    moderator.api("PUT", f"{requests}/author", expect=404)
    stranger.read(f"posts/{post_id}")
    assert [letters(one)[0][0] for one in (stranger, author)] == [
        "You are now an approved user of r/tea",
        "Your request to join r/tea was declined",
    ]
    author.api("POST", requests, expect=403)
    JoinRequest.objects.update(declined_at=timezone.now() - timedelta(days=31))
    author.api("POST", requests, expect=201)


def test_a_suspension_covers_the_site_and_a_moderators_powers(taking_part, moderator, stranger, staff):
    stranger.api("POST", "communities", {"name": "coffee", "access": "private"})
    moderator.api("PUT", "users/stranger/suspension", expect=403)
    act(staff, "/admin/accounts/user/", "suspend", stranger.user, days="5", reason="Threats")
    elsewhere = [
        ("POST", "communities", {"name": "another"}),
        ("POST", "messages", {"to": "author", "body": "x"}),
        ("POST", "communities/tea/modmail", {"subject": "x", "body": "x"}),
    ]
    for call in (*taking_part, *elsewhere):
        assert "Threats" in stranger.api(*call, expect=403)["detail"]
    stranger.api("PATCH", "communities/coffee", {"title": "x"}, expect=403)
    assert "Your account is suspended" in stranger.page("/r/coffee/")
    assert letters(stranger)[0][0] == "Your account is suspended"
    staff.api("DELETE", "users/stranger/suspension")
    stranger.api("PATCH", "communities/coffee", {"title": "x"})
    assert [*ModLogEntry.objects.filter(community=None).order_by("pk").values_list("action", "details")] == [
        ("suspend", "5 days: Threats"),
        ("unsuspend", ""),
    ]


def test_a_closed_community_is_shut_to_its_own_team_and_reopens_as_it_was(
    post_id, tea, moderator, staff, visitor
):
    moderator.api("PATCH", "communities/tea", {"access": "restricted"})
    moderator.api("PATCH", "communities/tea", {"access": "closed"}, expect=400)
    moderator.api("PUT", "communities/tea/closure", expect=403)
    assert visitor.listed("feed") == moderator.listed("feed") == [post_id]
    act(staff, "/admin/communities/community/", "close", tea, reason="Fraud")
    for caller in (visitor, moderator):
        assert "Fraud" in caller.page("/r/tea/", expect=403)
        caller.read(f"posts/{post_id}", expect=404)
        assert caller.listed("feed") == caller.listed("users/author/posts") == []
    for caller in (moderator, staff):
        caller.api("PATCH", "communities/tea", {"access": "public"}, expect=403)
    Caller.new().api("POST", "communities/tea/requests", expect=403)
    assert letters(moderator) == [("The site's staff have closed r/tea", "Fraud")]
    staff.read(f"posts/{post_id}")

    staff.api("DELETE", "communities/tea/closure")
    assert [moderator.read("communities/tea")[key] for key in ("access", "canModerate")] == [
        "restricted",
        True,
    ]
    assert visitor.listed("feed") == [post_id]


def test_a_notice_offers_modmail_only_to_someone_who_may_send_it(tea, moderator, stranger):
    moderator.api("PUT", "communities/tea/mutes/stranger", {})
    page = stranger.page("/inbox/")
    assert ("You cannot write to the moderators" in page, "Write to them" in page) == (True, False)
    moderator.api("DELETE", "communities/tea/mutes/stranger")
    assert "Write to them" in stranger.page("/inbox/")


def test_a_moderator_whom_staff_appoint_is_told_once(tea, staff, stranger):
    community = Community.objects.get(name="tea")
    for _ in range(2):
        act(staff, "/admin/communities/community/", "appoint_moderator", community, username="stranger")
    assert len(stranger.notices()) == 1
    assert "You are now a moderator of r/tea" in stranger.page("/inbox/")
