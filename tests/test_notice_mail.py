from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from core.events import drain
from core.models import OutboxEvent
from inbox.models import MailChoice
from tests.doors import Caller, work

pytestmark = pytest.mark.django_db

SITE = "https://forum.example"


@pytest.fixture
def author(db):
    caller = Caller.new(username="author", email="author@example.org", email_confirmed=True)
    assert caller.read("me/notices") == {"email": []}
    assert caller.api("PUT", "me/notices", {"email": ["Message", "reply"]}) == {"email": ["reply", "message"]}
    return caller


def deliver():
    for queue in ("fast", "slow"):
        while drain(queue):
            pass


def pass_ten_minutes():
    MailChoice.objects.update(mailed_at=F("mailed_at") - timedelta(minutes=10))
    OutboxEvent.objects.update(due_at=F("due_at") - timedelta(minutes=10))
    work()


def test_a_reply_is_mailed_with_its_words_and_its_link(mailbox, post_id, author, stranger):
    comment = stranger.comment(post_id, "Far *too* hot, thé aside. >!The butler!<")
    work()
    [mail] = mailbox.messages
    assert (mail["To"], mail["Subject"]) == ("author@example.org", "stranger replied to your post · Upthread")
    assert mail.get_content().splitlines()[1:4] == [
        "r/tea · Oolong at 90 degrees",
        "> Far too hot, thé aside.",
        f"{SITE}{comment['permalink']}?context=3#{comment['commentId']}",
    ]
    assert (mail["Auto-Submitted"], len(author.notices(unread=1))) == ("auto-generated", 1)


def test_only_chosen_types_go_and_only_to_a_confirmed_address(mailbox, post_id, author, stranger, moderator):
    unsure = Caller.new(username="unsure", email="unsure@example.org")
    unsure.post("/accounts/settings/notices/", {"types": ["mention", "message"]})
    assert unsure.read("me/notices") == {"email": ["mention", "message"]}
    assert "a confirmed address" in unsure.page("/accounts/settings/notices/")
    stranger.submit(body="u/author u/unsure u/moderator")
    work()
    assert (mailbox.messages, len(unsure.notices()), len(author.notices())) == ([], 1, 1)
    assert (
        "Use one of" in author.api("PUT", "me/notices", {"email": ["all"]}, expect=400)["errors"]["email"][0]
    )


def test_later_notices_are_gathered_without_what_was_read_or_removed(
    mailbox, post_id, author, stranger, moderator
):
    stranger.write_to("author", "First")
    work()
    ids = [stranger.comment(post_id, f"Word{number}.")["commentId"] for number in range(14)]
    deliver()
    moderator.api("PUT", f"removals/{ids[0]}")
    author.api("PUT", f"inbox/{author.read('inbox')['items'][-2]['noticeId']}/read")
    deliver()
    assert len(mailbox.messages) == 1
    pass_ten_minutes()
    [_, gathered] = mailbox.messages
    assert gathered["Subject"] == "12 new notices · Upthread"
    assert [n for n in range(14) if f"Word{n}." in gathered.get_content()] == [*range(2, 12)]
    assert "2 more are in your inbox" in gathered.get_content()
    pass_ten_minutes()
    assert len(mailbox.messages) == 2


def test_one_click_unsubscribes_and_opening_the_link_does_not(mailbox, author, stranger):
    stranger.write_to("author")
    work()
    [mail], program = mailbox.messages, Client(enforce_csrf_checks=True)
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    # As it was sent: mail programs do not decode this header.
    link = dict(mail.raw_items())["List-Unsubscribe"].strip().removeprefix("<").removesuffix(">")
    assert link in mail.get_content().split()
    path = link.removeprefix(SITE)
    assert "Unsubscribe</button>" in program.get(path).text
    forged = path.replace(f"/{author.user.pk}.", f"/{stranger.user.pk}.")
    assert [program.post(other).status_code for other in (forged, f"{path[:-3]}/")] == [404, 404]
    assert author.read("me/notices") == {"email": ["reply", "message"]}
    stranger.write_to("author", "Already waiting")
    deliver()
    assert program.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    pass_ten_minutes()
    assert (author.read("me/notices"), len(mailbox.messages)) == ({"email": []}, 1)


def test_a_mail_server_that_is_away_delays_the_email_and_not_the_inbox(
    mail_server, post_id, author, stranger
):
    stranger.comment(post_id)
    deliver()
    assert len(author.notices()) == 1
    with mail_server:
        work()
        pass_ten_minutes()
    assert len(mail_server.messages) == 1
