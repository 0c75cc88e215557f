import re

import pytest
from django.db import IntegrityError

from accounts.first_administrator import issue_setup_link
from accounts.models import ApiToken, User
from tests.doors import Caller, in_threads
from tests.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db


def sign_up(caller, username, expect=201, **fields):
    return caller.api(
        "POST", "accounts", {"username": username, "password": PASSWORD, **fields}, expect=expect
    )


def bearer(username, password=PASSWORD):
    token = Caller().api("POST", "tokens", {"username": username, "password": password}, expect=201)["token"]
    return Caller(headers={"Authorization": f"Bearer {token}"}), token


def test_sign_up_get_a_token_and_be_recognised(visitor):
    sign_up(visitor, " Mira ", email=None)
    me = bearer("MIRA")[0].read("me")
    assert (me["username"], me["karma"], me["coins"], me["unread"]) == ("Mira", 0, 100, 0)
    visitor.read("me", expect=401)


def test_names_and_addresses_are_one_identity_in_any_case(visitor):
    sign_up(visitor, "Mira", email="Mira@Example.org")
    assert list(sign_up(visitor, "mira", 400)["errors"]) == ["username"]
    assert list(sign_up(visitor, "other", 400, email=" mira@example.ORG")["errors"]) == ["email"]


@pytest.mark.parametrize("twin", [{"username": "MIRA"}, {"email": "MIRA@example.org"}])
def test_the_database_enforces_that(twin):
    UserFactory(username="mira", email="mira@example.org")
    with pytest.raises(IntegrityError):
        UserFactory(**twin)


@pytest.mark.django_db(transaction=True)
def test_racing_sign_ups_make_one_account():
    def attempt(name):
        return Caller().post("/v1/accounts", {"username": name, "password": PASSWORD}).status_code

    assert sorted(in_threads(attempt, ["mira", "Mira", "MIRA", "mIRa"])) == [201, 400, 400, 400]


@pytest.mark.parametrize(
    "username", ["", "ab", "x" * 21, "has space", "reddit:mira", "mïra", "a/b", ["x"], "AutoModerator"]
)
def test_bad_names_are_refused(visitor, username):
    assert list(sign_up(visitor, username, 400)["errors"]) == ["username"]


@pytest.mark.parametrize("password", ["short", "password123", "1234509876", "x" * 2000])
def test_weak_and_endless_passwords_are_refused(visitor, password):
    assert list(sign_up(visitor, "mira", 400, password=password)["errors"]) == ["password"]


def test_tokens_are_stored_hashed_and_can_be_revoked(author, stranger):
    bot, secret = bearer("author")
    assert secret not in str(list(ApiToken.objects.values()))
    [token] = bot.read("me/tokens")["tokens"]
    stranger.api("DELETE", f"me/tokens/{token['tokenId']}", expect=404)
    bot.api("DELETE", f"me/tokens/{token['tokenId']}", expect=204)
    bot.read("me", expect=401)


def test_the_tokens_page_shows_a_secret_once(author):
    secret = re.search(r"upt_[\w-]+", author.post("/accounts/tokens/", {"name": "Tea bot"}).text)[0]
    bot = Caller(headers={"Authorization": f"bearer  {secret} "})
    assert bot.read("me")["username"] == "author"
    page = author.page("/accounts/tokens/")
    assert "Tea bot" in page
    assert secret not in page
    author.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    bot.read("me", expect=401)


def test_a_wrong_password_and_an_unknown_name_look_the_same(visitor, author):
    answers = [
        visitor.api("POST", "tokens", {"username": name, "password": "wrong"}, expect=401)
        for name in ("author", "nobody")
    ]
    assert answers[0] == answers[1]


def test_sign_up_log_out_and_log_in_on_the_pages(visitor):
    assert (
        visitor.post("/accounts/signup/?next=/r/all/", {"username": "Mira", "password": PASSWORD}).url
        == "/r/all/"
    )
    assert visitor.read("me")["username"] == "Mira"
    visitor.post("/accounts/logout/")
    visitor.read("me", expect=401)
    refused = visitor.post("/accounts/login/", {"username": "mira", "password": "wrong"})
    assert "do not match" in refused.text
    assert 'value="mira"' in refused.text
    visitor.post("/accounts/login/", {"username": " u/MIRA ", "password": PASSWORD})
    assert visitor.read("me")["username"] == "Mira"


@pytest.mark.parametrize(
    "target", ["https://example.org/", "//example.org/", "/\\example.org", "/\n/example.org"]
)
def test_logging_in_never_leads_off_the_site(visitor, author, target):
    response = visitor.post("/accounts/login/", {"username": "author", "password": PASSWORD, "next": target})
    assert response.url == "/"


def test_changing_the_password_shuts_out_whoever_knew_the_old_one(author):
    elsewhere, (bot, _) = Caller(author.user), bearer("author")
    change = {"old_password": "wrong", "new_password": "a new passphrase"}
    assert "not your current password" in author.post("/accounts/password/change/", change).text
    assert author.post("/accounts/password/change/", change | {"old_password": PASSWORD}).status_code == 302
    author.read("me")
    elsewhere.read("me", expect=401)
    bot.read("me", expect=401)
    bot, _ = bearer("author", "a new passphrase")
    bot.api("PUT", "me/password", {"oldPassword": "a new passphrase", "newPassword": "and another one"})
    bot.read("me")
    author.read("me", expect=401)


def test_the_login_cookie_needs_a_csrf_token_and_a_bearer_token_does_not(author):
    browser = Caller(author.user, enforce_csrf_checks=True)
    browser.api("POST", "communities", {"name": "tea"}, expect=403)
    browser.get("/")
    browser.api(
        "POST", "communities", {"name": "tea"}, headers={"X-CSRFToken": browser.cookies["csrftoken"].value}
    )
    bot = Caller(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {bearer('author')[1]}"})
    bot.api("POST", "communities", {"name": "coffee"}, expect=201)


def test_the_setup_link_makes_one_administrator(visitor):
    replaced, link = (f"/accounts/setup/{issue_setup_link()}/" for _ in range(2))
    visitor.page(replaced, expect=404)
    assert visitor.post(link, {"username": "root", "password": "short"}).status_code == 400
    assert visitor.post(link, {"username": "root", "password": PASSWORD}).status_code == 302
    visitor.page("/admin/")
    assert Caller().post(link, {"username": "second", "password": PASSWORD}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("root", True)]
    assert issue_setup_link() is None


@pytest.mark.parametrize("path", ["/accounts/setup/spent/", "/accounts/password/reset/spent/"])
def test_a_spent_link_says_so_and_nothing_of_private_communities(visitor, path):
    page = visitor.page(path, expect=404)
    assert ("This link has been used" in page, "private community" in page) == (True, False)
