import io
import json
import zipfile

import pytest

from inbox.models import Conversation, Message, Notice
from tests.doors import Caller, field_errors, in_threads, work
from tests.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db


def summary(caller):
    items = caller.read("conversations")["items"]
    return [(one["username"], one["unread"], one["latest"]["body"]) for one in items]


def latest(caller):
    return caller.read("conversations")["items"][0]["conversationId"]


def said(caller, **query):
    items = caller.read(f"conversations/{latest(caller)}/messages", **query)["items"]
    return [(one["author"], one["body"]) for one in items]


def test_a_conversation_goes_both_ways(author, stranger, moderator):
    sent = stranger.write_to(" /u/AUTHOR ", "Is it *good*?\r\nAsk u/moderator\r\n", expect=201)
    assert (sent["author"], sent["body"]) == ("stranger", "Is it *good*?\nAsk u/moderator")
    assert "<em>good</em>" in sent["bodyHtml"]
    work()
    assert (author.notices(), moderator.notices()) == ([("message", "stranger", sent["body"])], [])
    author.api("POST", f"conversations/{latest(author)}/messages", {"body": "Very"}, expect=201)
    assert said(author) == said(stranger) == [("author", "Very"), ("stranger", sent["body"])]
    after = author.read(f"conversations/{latest(author)}/messages", limit=1)["after"]
    assert said(author, after=after) == [("stranger", sent["body"])]
    moderator.write_to("stranger", "Hello")
    assert summary(stranger) == [("moderator", 1, "Hello"), ("author", 1, "Very")]
    stranger.api("PUT", f"conversations/{sent['conversationId']}/read")
    assert summary(stranger) == [("moderator", 1, "Hello"), ("author", 0, "Very")]
    assert stranger.notices(unread=1) == [("message", "moderator", "Hello")]


def test_nobody_else_can_open_it_not_even_staff(author, stranger, staff, visitor):
    path = f"conversations/{stranger.write_to('author')['conversationId']}"
    for caller, status in ((staff, 404), (author, 404), (visitor, 401)):
        caller.read(f"{path}/messages", expect=status)
        for method, end in (("POST", "/messages"), ("PUT", "/read"), ("DELETE", "")):
            caller.api(method, path + end, {"body": "Hello"}, expect=status)


def test_each_bad_message_is_refused_with_its_cause(author, stranger):
    UserFactory(username="reddit:old", is_imported=True)
    UserFactory(username="suspended", is_active=False)
    for to, cause in (
        ("nobody", "nobody with"),
        ("stranger", "yourself"),
        ("old", "imported"),
        (" ", "empty"),
    ):
        errors = stranger.write_to(to, " ", expect=400)["errors"]
        assert (cause in errors["to"][0], errors["body"]) == (True, ["This cannot be empty."])
    assert "10,000" in stranger.write_to("author", "x" * 10_001, expect=400)["errors"]["body"][0]
    assert "closed" in stranger.write_to("suspended", expect=403)["detail"]
    refused = stranger.post("/message/compose/", {"to": "nobody", "body": "<b>Kept</b>"})
    assert (list(field_errors(refused)), "&lt;b&gt;Kept" in refused.text) == (["to"], True)
    assert not Message.objects.exists()


def test_a_block_stops_messages_both_ways_and_tells_nobody(author, stranger):
    stranger.write_to("author", "Before")
    conversation = latest(author)
    author.api("PUT", "users/stranger/block")
    stranger.write_to("author", "During", expect=201)
    assert (summary(author), author.notices(), len(said(stranger))) == ([], [], 2)
    author.read(f"conversations/{conversation}/messages", expect=404)
    assert "Unblock" in author.write_to("stranger", expect=403)["detail"]
    author.api("DELETE", "users/stranger/block")
    assert said(author) == [("stranger", "Before")]


def test_new_conversations_are_limited_more_tightly_than_messages(author, stranger, moderator, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"conversation": "1 per hour", "message": "4 per hour"}
    stranger.write_to("author")
    assert "1 per hour" in stranger.write_to("moderator", expect=429)["detail"]
    for _ in range(2):
        stranger.write_to("author")
    assert "4 per hour" in stranger.write_to("author", expect=429)["detail"]
    assert (len(author.notices()), moderator.notices()) == (3, [])


def test_a_message_that_is_sent_twice_arrives_once(author, stranger):
    key = {"headers": {"Idempotency-Key": "one"}}
    assert stranger.write_to("author", "By API", **key) == stranger.write_to("author", "By API", **key)
    form = stranger.form_at("/message/compose/") | {"to": "author", "body": "By page"}
    assert len({stranger.post("/message/compose/", form).url for _ in range(2)}) == 1
    assert said(author) == [("stranger", "By page"), ("stranger", "By API")]
    reply = f"/inbox/messages/{latest(stranger)}/", {"body": "By script", "sending": "one"}
    [answer] = {stranger.post(*reply, headers={"X-Fragment": "1"}).text for _ in range(2)}
    assert "By script" in answer
    assert [body for _, body in said(author)] == ["By script", "By page", "By API"]
    stranger.api("DELETE", f"conversations/{latest(stranger)}")
    stranger.write_to("author", "By API", expect=410, **key)


def test_the_pages_work_without_javascript(author, stranger):
    assert "/message/compose/?to=author" in stranger.page("/u/author/")
    assert 'value="author"' in stranger.page("/message/compose/?to=u/author")
    preview = stranger.post("/message/compose/", {"to": "author", "body": "*Hi*", "preview": ""})
    assert "<em>Hi</em>" in preview.text
    stranger.post("/message/compose/", {"to": "author", "body": "<script>R&D"})
    address = f"/inbox/messages/{latest(author)}/"
    assert author.get("/message/compose/?to=Stranger").url == f"{address}#answer"
    assert "&lt;script&gt;R&amp;D" in author.page("/inbox/messages/")
    assert len(author.notices(unread=1)) == 1
    assert "&lt;script&gt;R&amp;D" in author.page(address)
    assert author.notices(unread=1) == []
    assert author.post(address, {"body": "Hello"}).url.startswith(f"{address}#message-")
    assert summary(stranger) == [("author", 1, "Hello")]


def test_deleting_a_conversation_erases_one_side_only(author, stranger):
    stranger.write_to("author", "First")
    assert len(author.notices()) == 1
    author.post(f"/inbox/messages/{latest(author)}/delete/")
    assert (summary(author), author.notices(), Message.objects.count()) == ([], [], 1)
    stranger.write_to("author", "Second")
    assert (len(said(author)), len(said(stranger))) == (1, 2)


@pytest.mark.parametrize("erase", [False, True])
def test_someone_who_leaves_takes_their_side_and_if_they_ask_their_words(author, stranger, moderator, erase):
    stranger.write_to("moderator", "Unanswered")
    stranger.write_to("author", "Theirs")
    author.write_to("stranger", "Mine")
    archive = zipfile.ZipFile(io.BytesIO(stranger.get("/v1/me/export").getvalue()))
    exported = [(row["with"], row["sent"], row["body"]) for row in json.loads(archive.read("messages.json"))]
    assert exported == [
        ("moderator", True, "Unanswered"),
        ("author", True, "Theirs"),
        ("author", False, "Mine"),
    ]
    assert len(author.notices()) == 1
    stranger.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": erase})
    work()
    assert not Conversation.objects.filter(owner=stranger.user).exists()
    assert not Notice.objects.filter(recipient=stranger.user).exists()
    assert said(author) == [("author", "Mine"), *[(None, "Theirs")] * (not erase)]
    assert (len(author.notices()), len(summary(moderator))) == (not erase, not erase)
    for path in ("/inbox/", "/inbox/messages/", f"/inbox/messages/{latest(author)}/"):
        assert "stranger" not in (page := author.page(path))
        assert "deleted:" not in page
    author.api("POST", f"conversations/{latest(author)}/messages", {"body": "Hello?"}, expect=403)


@pytest.mark.django_db(transaction=True)
def test_two_people_who_write_at_once_share_one_order(author, stranger):
    def write(number):
        sender, to = ((author, "stranger"), (stranger, "author"))[number % 2]
        Caller(sender.user).write_to(to, str(number))

    in_threads(write, range(8))
    assert (len(said(author)), Conversation.objects.count()) == (8, 2)
    assert said(author) == said(stranger)
