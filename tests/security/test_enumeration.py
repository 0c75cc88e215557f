"""What a stranger can learn of who has an account. Usernames are public; addresses are not."""

import re

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher

from accounts.models import SecondFactor, SignUpMode, Site, User
from tests.doors import Caller
from tests.factories import PASSWORD, UserFactory
from tests.reddit_api.clients import OauthClient

pytestmark = pytest.mark.django_db

NAMES = ["usual", "absent", "closed", "nopass", "careful", "usual@example.org"]
TAKEN, FREE = "usual@example.org", "free@example.org"


@pytest.fixture(autouse=True)
def people(db):
    UserFactory(username="usual", email=TAKEN)
    UserFactory(username="closed", is_active=False)
    UserFactory(username="nopass", password=None)
    SecondFactor.objects.create(user=UserFactory(username="careful"), secret="A" * 32, is_on=True)


@pytest.fixture
def hashed(monkeypatch):
    """Call it for how many passwords were hashed since the last call."""
    calls, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(MD5PasswordHasher, "encode", lambda *args: calls.append(1) or encode(*args))

    def count():
        try:
            return len(calls)
        finally:
            calls.clear()

    return count


def what_is_seen(response, typed):
    text = re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", response.text)
    headers = {name: value for name, value in response.items() if name not in {"Content-Length", "Expires"}}
    return response.status_code, str(headers), str(sorted(response.cookies)), text.replace(f'"{typed}"', "")


@pytest.mark.parametrize("address", ["/accounts/login/", "/v1/tokens"])
def test_a_wrong_password_gets_one_answer_after_one_hash_whoever_is_named(hashed, address):
    answers = {
        (what_is_seen(Caller().post(address, {"username": name, "password": "a guess"}), name), hashed())
        for name in NAMES
    }
    assert [(seen[0], hashes) for seen, hashes in answers] == [(401, 1)]


def test_a_script_gets_one_answer_about_any_account_but_its_owners(author, hashed):
    app = OauthClient.register(author)
    hashed()
    answers = {
        (str(app.call(grant_type="password", username=name, password=PASSWORD)), hashed()) for name in NAMES
    }
    assert [("invalid_grant" in answer, hashes) for answer, hashes in answers] == [(True, 0)]


@pytest.mark.parametrize(
    ("address", "status"), [("/accounts/password/forgotten/", 302), ("/v1/password-resets", 202)]
)
def test_asking_for_a_reset_gets_one_answer_even_past_an_accounts_allowance(settings, address, status):
    settings.SENDS_MAIL, settings.RATE_LIMITS = True, settings.RATE_LIMITS | {"mail": "1 per hour"}
    answers = {
        what_is_seen(Caller(REMOTE_ADDR=f"192.0.2.{number}").post(address, {"account": name}), name)
        for number, name in enumerate([*NAMES, FREE, TAKEN])
    }
    assert [seen[0] for seen in answers] == [status]


def sign_up(email, **fields):
    response = Caller().post(
        "/v1/accounts", {"username": "mira", "password": PASSWORD, "email": email} | fields
    )
    return response.status_code, response.json()


@pytest.mark.parametrize("flaw", [{"password": "short"}, {"username": "usual"}])
def test_a_sign_up_that_would_fail_anyway_tells_nothing_of_an_address(flaw):
    assert sign_up(TAKEN, **flaw) == sign_up(FREE, **flaw)


@pytest.mark.parametrize("invitation", ["", "made up"])
def test_nor_does_one_without_a_good_invitation(invitation):
    Site.objects.update_or_create({"sign_up": SignUpMode.INVITATION})
    assert sign_up(TAKEN, invitation=invitation) == sign_up(FREE, invitation=invitation)
    assert not User.objects.filter(username="mira").exists()


def test_learning_that_an_address_is_taken_spends_a_sign_up(settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"signup": "1 per hour"}
    assert [sign_up(email)[0] for email in (TAKEN, TAKEN, FREE)] == [400, 429, 429]
    assert not User.objects.filter(username="mira").exists()


@pytest.mark.parametrize("sends_mail", [True, False])
def test_or_one_of_a_members_changes_of_address(author, settings, sends_mail):
    settings.SENDS_MAIL, settings.RATE_LIMITS = sends_mail, settings.RATE_LIMITS | {"mail": "1 per hour"}
    for email, status in ((TAKEN, 400), (TAKEN, 429), (FREE, 429)):
        author.api("PUT", "me/email", {"email": email, "password": PASSWORD}, expect=status)
