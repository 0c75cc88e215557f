from moderation.modmail.models import Mail
from tests.crossings.readings import download
from tests.doors import field_errors, work
from tests.factories import PASSWORD
from tests.moderation.steps import letters, logged


def said(caller, thread):
    mails = caller.read(f"modmail/{thread}/messages")["items"]
    return [(mail["kind"], mail["author"], mail["body"]) for mail in reversed(mails)]


def states(caller):
    return [thread["state"] for thread in caller.read("modmail")["items"]]


def test_the_team_shares_a_conversation_and_keeps_its_notes_and_names(enlist, moderator, author, stranger):
    enlist(author, ["mail"])
    stranger.post("/r/tea/about/message/", {"subject": "A <question>", "body": "May I?"})
    [thread] = [
        one["modmailId"] for one in moderator.read("communities/tea/modmail", state="waiting")["items"]
    ]
    assert "A &lt;question&gt;" in author.page("/mod/modmail/")
    author.post(f"/mod/modmail/{thread}/", {"body": "Known troll", "note": ""})
    assert (states(moderator), letters(stranger)) == (["waiting"], [])
    assert stranger.read("me/modmail")["items"][0]["latest"]["body"] == "May I?"
    moderator.api("POST", f"modmail/{thread}/messages", {"body": "*Yes*"}, expect=201)

    assert said(author, thread) == [
        ("user", "stranger", "May I?"),
        ("note", "author", "Known troll"),
        ("team", "moderator", "*Yes*"),
    ]
    assert said(stranger, thread) == [("user", "stranger", "May I?"), ("team", None, "*Yes*")]
    assert (states(author), letters(stranger)) == (["answered"], [("A <question>", "*Yes*")])
    page = stranger.page(f"/inbox/modmail/{thread}/")
    assert ("<em>Yes</em>" in page, "Known troll" in page, stranger.read("me")["unread"]) == (True, False, 0)
    theirs = download(stranger)["modmail.json"]
    assert [words in theirs for words in ("May I?", "*Yes*", "Known troll")] == [True, True, False]

    stranger.api("POST", f"modmail/{thread}/messages", {"body": "x", "note": True}, expect=403)
    stranger.api("PUT", f"modmail/{thread}/archive", expect=404)
    assert (
        "Unsent</textarea>"
        in author.post(f"/mod/modmail/{thread}/", {"archive": "yes", "body": "Unsent"}).text
    )
    author.post(f"/mod/modmail/{thread}/", {"archive": "yes"})
    assert states(moderator) == ["archived"]
    stranger.post(f"/inbox/modmail/{thread}/", {"body": "Thanks"})
    assert states(moderator) == ["waiting"]
    assert [details.split(" ", 1)[1] for _, details in logged(moderator, action="modmail")] == [
        "added a note",
        "answered",
        "archived",
    ]
    moderator.api("DELETE", "communities/tea/moderators/author")
    author.read(f"modmail/{thread}", expect=404)


def test_the_team_writes_to_a_person_or_to_itself(tea, moderator, stranger):
    form = "/mod/r/tea/modmail/new/"
    refused = moderator.post(form, {"to": "nobody", "subject": "Kept", "body": "x"})
    assert (list(field_errors(refused)), 'value="Kept"' in refused.text) == (["to"], True)
    moderator.post(form, {"to": "u/Stranger", "subject": "A word", "body": "Please stop"})
    among = moderator.api("POST", "communities/tea/modmail/outgoing", {"subject": "Rota", "body": "x"})
    assert (among["username"], letters(stranger)) == (None, [("A word", "Please stop")])
    stranger.read(f"modmail/{among['modmailId']}/messages", expect=404)


def test_bad_modmail_is_refused_by_field_and_a_retry_sends_one(tea, stranger):
    route = "communities/tea/modmail"
    assert set(stranger.api("POST", route, {"subject": " ", "body": "x" * 10_001}, expect=400)["errors"]) == {
        "subject",
        "body",
    }
    for _ in range(2):
        stranger.api("POST", route, {"subject": "x", "body": "x"}, headers={"Idempotency-Key": "1"})
    assert Mail.objects.count() == 1


def test_reddits_links_to_the_moderators_work(tea, stranger):
    page = stranger.get("/message/compose?to=%2Fr%2Ftea&subject=Appeal&message=Why", follow=True).text
    assert "moderators of r/tea" in page
    assert 'value="Appeal"' in page


def test_erasing_ones_writing_takes_ones_modmail(tea, moderator, stranger):
    stranger.api("POST", "communities/tea/modmail", {"subject": "x", "body": "x"})
    stranger.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    work()
    assert states(moderator) == []
