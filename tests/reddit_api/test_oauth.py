"""The grants, the consent page, and every way in which a token ends."""

from dataclasses import replace
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pyotp
import pytest
from django.db.models import F
from prawcore import InsufficientScope, OAuthException, ResponseException

from accounts.models import SecondFactor, User
from accounts.security.links import RESET
from interop.oauth.endpoints import INSTALLED_CLIENT
from interop.oauth.models import AccessToken, Consent
from interop.oauth.selectors import grant_for
from interop.oauth.tasks import forget_expired
from tests.doors import Caller, in_threads
from tests.factories import PASSWORD
from tests.reddit_api.clients import CALLBACK, OauthClient, answer_in

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "a:new:password"


@pytest.fixture
def script(author):
    return OauthClient.register(author)


@pytest.fixture
def web_app(moderator):
    return OauthClient.register(moderator, "web")


def log_in(client, **changes):
    return client.call(**{"grant_type": "password", "username": "author", "password": PASSWORD} | changes)


def works(tokens):
    return grant_for(tokens["access_token"]) is not None


def let_pass(**time):
    for model in (Consent, AccessToken):
        model.objects.update(expires_at=F("expires_at") - timedelta(**time))


def test_praw_logs_in_with_a_password_and_is_told_why_not(script, praw_for):
    def bot(**changes):
        credentials = {"client_id": script.client_id, "client_secret": script.secret, "username": "author"}
        return praw_for(**credentials | {"password": PASSWORD} | changes)

    assert (bot().user.me().name, bot().auth.scopes()) == ("author", {"*"})
    assert "identity" in bot().get("api/v1/scopes")
    with pytest.raises(OAuthException, match=r"invalid_grant.*do not match"):
        bot(password="wrong").user.me()
    with pytest.raises(ResponseException, match="401"):
        bot(client_secret="wrong").user.me()


@pytest.mark.parametrize("kind", ["script", "web", "installed"])
def test_praw_reads_with_no_user(author, post_id, praw_for, kind):
    app = OauthClient.register(author, kind)
    reddit = praw_for(client_id=app.client_id, client_secret=app.secret)
    assert [post.fullname for post in reddit.subreddit("tea").new()] == [post_id]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["web", "installed"])
def test_praw_is_authorised_and_lives_on_its_refresh_token_until_that_is_revoked(
    moderator, author, post_id, praw_for, kind
):
    app = OauthClient.register(moderator, kind)
    credentials = {"client_id": app.client_id, "client_secret": app.secret}
    first = praw_for(**credentials, redirect_uri=CALLBACK)
    asking = urlsplit(first.auth.url(scopes=["identity", "read"], state="mine"))
    answer = answer_in(author.post(f"{asking.path}?{asking.query}", {"allow": ""}))
    later = praw_for(**credentials, refresh_token=first.auth.authorize(answer["code"]))
    assert (answer["state"], first.user.me().name, later.user.me().name) == ("mine", "author", "author")
    let_pass(days=400)
    assert later.submission(post_id[3:]).title == "Oolong at 90 degrees"
    with pytest.raises(InsufficientScope):
        later.submission(post_id[3:]).upvote()
    first._core.authorizer.revoke()
    with pytest.raises(ResponseException, match="400"):
        later.user.me(use_cache=False)


def test_a_script_logs_in_as_its_owner_however_the_name_was_typed(script, author):
    pasted = replace(script, client_id=f" {script.client_id}", secret=f"{script.secret}\n")
    tokens = log_in(pasted, endpoint="access_token/", username=" u/AUTHOR ")
    grant = grant_for(tokens.pop("access_token"))
    assert tokens == {"token_type": "bearer", "expires_in": 86400, "scope": "*"}
    assert (grant.user, grant.allows("modposts"), "standing" in grant.user.facts) == (author.user, True, True)


def test_each_refusal_has_reddits_status_and_names_its_cause(script, web_app, author, stranger, visitor):
    installed = OauthClient.register(author, "installed")
    assert [
        log_in(script, password="wrong")["error"],
        log_in(script, username="stranger")["error"],
        log_in(web_app, username="moderator")["error"],
        installed.call(grant_type="client_credentials")["error"],
        log_in(script, scope="read everything")["error"],
        log_in(script, grant_type="magic")["error"],
        log_in(script, password="", expect=400)["error"],
    ] == [
        *["invalid_grant"] * 2,
        *["unauthorized_client"] * 2,
        *["invalid_scope", "unsupported_grant_type", "invalid_request"],
    ]
    for wrong in ({"secret": ""}, {"secret": web_app.secret}, {"client_id": "\0é"}):
        assert log_in(replace(script, **wrong), expect=401)["error"] == "invalid_client"
    for header in ("", "Basic é", "Basic x"):
        assert visitor.post("/api/v1/access_token", headers={"Authorization": header}).status_code == 401
    assert not AccessToken.objects.exists()


def test_guesses_share_their_allowance_with_the_sites_own_log_in(script, visitor, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"password": "2 per hour", "oauth": "3 per hour"}
    log_in(script, password="wrong")
    visitor.api("POST", "tokens", {"username": "author", "password": "wrong"}, expect=401)
    assert "2 per hour" in log_in(script, expect=429)["error_description"]
    script.call(grant_type="client_credentials")
    assert "3 per hour" in script.call(grant_type="client_credentials", expect=429)["error_description"]


@pytest.mark.parametrize(
    "form", [{"password": NEW_PASSWORD + ":{}"}, {"password": NEW_PASSWORD, "otp": "{}"}]
)
def test_a_second_factor_is_needed_and_works_once(script, author, form):
    author.api("PUT", "me/password", {"oldPassword": PASSWORD, "newPassword": NEW_PASSWORD})
    assert works(log_in(script, password=NEW_PASSWORD))
    factor = SecondFactor.objects.create(user=author.user, secret=pyotp.random_base32(), is_on=True)
    assert log_in(script, password=NEW_PASSWORD)["error"] == "invalid_grant"
    form = {name: value.format(pyotp.TOTP(factor.secret).now()) for name, value in form.items()}
    assert works(log_in(script, **form))
    assert "has been used" in log_in(script, **form)["error_description"]


def test_a_token_has_only_the_scopes_that_were_asked_for(script, visitor):
    tokens = log_in(script, scope="READ,vote  livemanage")
    allowed = filter(grant_for(tokens["access_token"]).allows, visitor.get("/api/v1/scopes").json())
    assert (tokens["scope"], list(allowed)) == ("read vote", ["read", "vote"])


def test_an_app_by_itself_acts_for_nobody(script, author):
    installed = OauthClient.register(author, "installed")
    assert installed.secret is None
    for tokens in (script.call(grant_type="client_credentials"), installed.call(grant_type=INSTALLED_CLIENT)):
        assert grant_for(tokens["access_token"]).user is None


def test_a_token_opens_only_the_api_that_it_is_for(script, web_app, author, visitor):
    tokens = web_app.authorized_by(author)
    for token in (log_in(script)["access_token"], tokens["access_token"], tokens["refresh_token"]):
        visitor.api("GET", "me", headers={"Authorization": f"Bearer {token}"}, expect=401)
    native = visitor.api("POST", "tokens", {"username": "author", "password": PASSWORD})["token"]
    assert [grant_for(native), grant_for(tokens["refresh_token"])] == [None, None]


def test_the_consent_page_says_who_asks_for_what_and_sends_the_answer_back(web_app, author, visitor):
    address = web_app.asking()
    assert parse_qs(urlsplit(visitor.get(address).url).query) == {"next": [address]}
    person = Caller(author.user, enforce_csrf_checks=True)
    response = person.get(address.replace("authorize?", "authorize/?"))
    for words in ("Tea bot", "u/moderator", "See your username", "until you revoke", "bot.example"):
        assert words in response.text
    assert "Vote in your name" not in response.text
    policy = response["Content-Security-Policy"]
    assert ("frame-ancestors 'none'" in policy, "form-action" in policy) == (True, False)
    assert "form-action 'self'" in person.get("/accounts/apps/")["Content-Security-Policy"]
    assert person.post(address, {"allow": ""}).status_code == 403
    declined = answer_in(person.post(address, person.form_at(address) | {"decline": ""}))
    assert declined == {"from": "forum", "state": "a b&c", "error": "access_denied"}
    assert not Consent.objects.exists()
    allowed = answer_in(person.post(address, person.form_at(address) | {"allow": ""}))
    assert allowed["state"] == "a b&c"
    assert grant_for(web_app.redeem(allowed["code"])["access_token"]).user == author.user


def test_an_installed_app_is_answered_at_its_own_scheme(author):
    app = OauthClient.register(author, "installed", redirect_uri="teapot://back")
    response = author.post(app.asking(), {"allow": ""})
    assert response["Location"].startswith("teapot://back?")
    assert works(app.refresh(app.redeem(answer_in(response)["code"])))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"client_id": "none\0"}, "No app has that id"),
        ({"redirect_uri": CALLBACK + "&more"}, "not exactly the address"),
        ({"redirect_uri": ""}, "redirectUri"),
        ({"response_type": "token"}, "Use one of: code"),
        ({"scope": "read write"}, "no scope called write"),
        ({"scope": ","}, "at least one scope"),
        ({"duration": "forever"}, "Use one of: temporary"),
    ],
)
def test_a_faulty_request_is_explained_and_sends_nobody_anywhere(web_app, author, change, cause):
    assert cause in author.page(web_app.asking(**change), expect=400)
    assert author.post(web_app.asking(**change), {"allow": ""}).status_code == 400


def test_a_code_works_once_for_its_own_app_and_address_and_not_for_long(web_app, script, author):
    code = web_app.code_from(author)
    assert script.redeem(code)["error"] == "invalid_grant"
    assert web_app.redeem(code, redirect_uri="https://bot.example/back")["error"] == "invalid_grant"
    assert works(tokens := web_app.redeem(code))
    assert web_app.redeem(code)["error"] == "invalid_grant"
    assert not works(tokens)
    late = web_app.code_from(author)
    let_pass(minutes=11)
    assert web_app.redeem(late)["error"] == "invalid_grant"


@pytest.mark.django_db(transaction=True)
def test_racing_for_a_code_has_one_winner(web_app, author):
    answers = in_threads(web_app.redeem, [web_app.code_from(author)] * 4)
    assert sum("access_token" in answer for answer in answers) == 1


def test_tokens_expire_and_are_swept_while_a_refresh_token_stays(web_app, script, author, stranger):
    lasting, brief = web_app.authorized_by(author), web_app.authorized_by(stranger, duration="temporary")
    assert "refresh_token" not in brief
    let_pass(hours=23)
    forget_expired()
    assert [works(lasting), works(brief)] == [True, True]
    let_pass(hours=2)
    assert [works(lasting), works(brief), stranger.read("me/authorizations")["apps"]] == [False, False, []]
    forget_expired()
    assert (Consent.objects.count(), AccessToken.objects.count()) == (1, 0)
    script.refresh(lasting, expect=400)
    for _ in range(2):
        assert works(fresh := web_app.refresh(lasting, scope="*"))
        assert (fresh["scope"], fresh["refresh_token"]) == ("identity read", lasting["refresh_token"])


def test_an_app_gives_back_its_own_tokens_only(web_app, script, author):
    first = web_app.authorized_by(author)
    second = web_app.refresh(first)
    for token in (first["access_token"], first["refresh_token"]):
        script.call("revoke_token", token=token)
    assert works(first)
    web_app.call("revoke_token/", token=first["access_token"])
    assert [works(first), works(second)] == [False, True]
    web_app.call("revoke_token", token=first["refresh_token"])
    assert not works(second)
    web_app.refresh(first, expect=400)


def deactivate(staff, person):
    staff.post("/admin/accounts/user/", {"action": "deactivate", "_selected_action": person.user.pk})


ENDINGS = {
    "password change": lambda person, staff: person.api(
        "PUT", "me/password", {"oldPassword": PASSWORD, "newPassword": NEW_PASSWORD}
    ),
    "password reset": lambda person, staff: Caller().post(
        f"/accounts/password/reset/{RESET.secret_for(User.objects.get(pk=person.user.pk))}/",
        {"new_password": NEW_PASSWORD},
    ),
    "deactivation": lambda person, staff: deactivate(staff, person),
    "deletion": lambda person, staff: person.api("DELETE", "me", {"password": PASSWORD}),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_ends_a_persons_sessions_ends_their_tokens(script, web_app, author, stranger, staff, ending):
    tokens = [log_in(script), web_app.authorized_by(author), web_app.authorized_by(stranger)]
    code = web_app.code_from(author)
    assert [*map(works, tokens)] == [True, True, True]
    ENDINGS[ending](author, staff)
    assert [*map(works, tokens)] == [False, False, True]
    web_app.refresh(tokens[1], expect=400)
    assert web_app.redeem(code)["error"] == "invalid_grant"


@pytest.mark.parametrize("ending", ["deleting it", "deactivating its owner"])
def test_an_app_ends_for_everyone(web_app, moderator, author, staff, ending):
    tokens = [web_app.authorized_by(author), web_app.call(grant_type="client_credentials")]
    assert [*map(works, tokens)] == [True, True]
    if ending == "deleting it":
        moderator.api("DELETE", f"apps/{web_app.client_id}")
    else:
        deactivate(staff, moderator)
    assert [*map(works, tokens)] == [False, False]
    web_app.refresh(tokens[0], expect=401)
    author.page(web_app.asking(), expect=400)
