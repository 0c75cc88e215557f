import re
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.security.links import Links
from core.events import drain
from core.models import OutboxEvent
from tests.doors import Caller, field_errors, work
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db

NEW = "a brand new phrase"


@pytest.fixture
def mira(db):
    return Caller.new(username="Mira", email="Mira@example.org")


def mailed_path(mailbox):
    work()
    link = mailbox.take_link()
    assert link.startswith("https://forum.example/")
    return link.removeprefix("https://forum.example")


def test_a_new_address_is_confirmed_by_its_link_and_an_old_link_confirms_no_other(mailbox, visitor):
    visitor.api("POST", "accounts", {"username": "mira", "password": PASSWORD, "email": "mira@example.org"})
    mira, first = Caller(User.objects.get()), mailed_path(mailbox)
    visitor.page(first)
    assert not mira.read("me")["emailConfirmed"], "opening it is not enough"
    visitor.post(first)
    assert mira.read("me")["emailConfirmed"]
    mira.api("PUT", "me/email", {"email": "new@example.org", "password": "wrong"}, expect=400)
    mira.api("PUT", "me/email", {"email": " new@example.org ", "password": PASSWORD})
    work()
    assert mailbox.messages[0]["To"] == "new@example.org"
    assert (visitor.post(first).status_code, mira.read("me")["emailConfirmed"]) == (404, False)
    mira.api("PUT", "me/email/confirmation", {"secret": mailed_path(mailbox).split("/")[-2]})
    assert mira.read("me")["emailConfirmed"]


def test_an_address_belongs_to_one_account(mira, stranger):
    typed = {"email": "MIRA@example.org", "password": PASSWORD}
    assert "Another account" in field_errors(stranger.post("/accounts/email/", typed))["email"]
    mira.api("PUT", "me/email", typed | {"email": ""})
    assert stranger.post("/accounts/email/", typed).status_code == 302


@pytest.mark.parametrize("account", ["mira", " MIRA@example.org "])
def test_a_reset_link_works_once_and_ends_sessions_and_tokens(mailbox, mira, visitor, settings, account):
    settings.ALLOWED_HOSTS = ["*"]
    token = visitor.api("POST", "tokens", {"username": "mira", "password": PASSWORD})["token"]
    visitor.post("/accounts/password/forgotten/", {"account": account}, headers={"Host": "other.example"})
    assert "-" not in str(OutboxEvent.objects.get(consumer="mail").payload), "staff can read events"
    path = mailed_path(mailbox)
    assert "new_password" in field_errors(visitor.post(path, {"new_password": "short"}))
    assert visitor.post(path, {"new_password": NEW}).url == "/accounts/login/"
    visitor.page(path, expect=404)
    for caller, headers in ((mira, {}), (visitor, {}), (visitor, {"Authorization": f"Bearer {token}"})):
        caller.api("GET", "me", headers=headers, expect=401)
    visitor.api("POST", "tokens", {"username": "mira", "password": NEW})


def test_asking_says_nothing_of_who_has_an_account(mailbox, mira, stranger, visitor):
    for account in ("nobody@example.org", "stranger", "", "mira"):
        visitor.api("POST", "password-resets", {"account": account}, expect=202)
    secret = mailed_path(mailbox).split("/")[-2]
    visitor.api("PUT", "password-resets", {"secret": secret, "newPassword": NEW}, expect=204)


def test_a_link_is_good_for_a_day_and_for_its_own_purpose(mailbox, mira, visitor, monkeypatch):
    mira.api("POST", "me/email/confirmation", expect=202)
    confirmation = mailed_path(mailbox).split("/")[-2]
    visitor.api("POST", "password-resets", {"account": "mira"}, expect=202)
    path = mailed_path(mailbox)
    for wrong in (confirmation, "", "é-é", "z" * 40, "1-\x00", f"-{confirmation}", "zzzzzzzzzzzzz-1-1"):
        visitor.api("PUT", "password-resets", {"secret": wrong, "newPassword": NEW}, expect=404)
    visitor.page(path)
    monkeypatch.setattr(Links, "_now", lambda self: datetime.now() + timedelta(hours=25))  # noqa: DTZ005
    visitor.page(path, expect=404)


def test_mail_waits_out_an_outage_and_a_refusal_counts_against_it(mail_server, mira):
    mira.api("POST", "me/email/confirmation", expect=202)
    waiting = OutboxEvent.objects.filter(consumer="mail").values_list("failures", flat=True)
    drain("slow")
    assert list(waiting.all()) == [0]
    with mail_server as mailbox:
        assert mailed_path(mailbox)
        mailbox.answer = "554 Never"
        mira.api("POST", "me/email/confirmation", expect=202)
        drain("slow")
        assert list(waiting.all()) == [1]


def test_a_greylisted_message_comes_back_later_and_holds_up_no_other(mailbox, mira):
    mailbox.greylist = {"Mira@example.org"}
    for caller in (mira, Caller.new(email="omar@example.org")):
        caller.api("POST", "me/email/confirmation", expect=202)
    while drain("slow"):
        pass
    assert [message["To"] for message in mailbox.messages] == ["omar@example.org"]
    assert OutboxEvent.objects.filter(consumer="mail", failures=0).update(due_at=timezone.now()) == 1
    mailbox.greylist, mailbox.messages = set(), []
    assert mailed_path(mailbox)


def test_without_a_mail_server_staff_issue_the_link(mira, staff, visitor):
    def issue(caller, user):
        action = {"action": "issue_reset_link", "_selected_action": user.pk}
        return re.findall(
            r"/accounts/password/reset/[\w-]+/",
            caller.post("/admin/accounts/user/", action, follow=True).text,
        )

    visitor.api("POST", "accounts", {"username": "newcomer", "password": PASSWORD, "email": "n@example.org"})
    assert not OutboxEvent.objects.filter(consumer="mail")
    assert "Ask its staff" in visitor.page("/accounts/password/forgotten/")
    visitor.api("POST", "password-resets", {"account": "mira"}, expect=403)
    assert issue(staff, Caller.new(is_staff=True, is_superuser=True).user) == []
    [path] = issue(staff, mira.user)
    visitor.post(path, {"new_password": NEW})
    visitor.api("POST", "tokens", {"username": "mira", "password": NEW})
    assert "reset link issued" in staff.page("/admin/communities/modlogentry/")
