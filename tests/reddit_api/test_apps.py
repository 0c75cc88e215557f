"""Registering apps, and looking after those that one has authorised."""

import io
import json
import re
import zipfile

import pytest

from interop.oauth import services
from interop.oauth.models import AccessToken, App, Consent
from tests.doors import field_errors
from tests.factories import PASSWORD
from tests.reddit_api.clients import CALLBACK, OauthClient

pytestmark = pytest.mark.django_db


def test_an_app_is_registered_listed_and_deleted_by_its_owner_alone(author, stranger, visitor):
    sloppy = {"name": "  Tea \n bot ", "kind": " Web", "redirectUri": f" {CALLBACK}\r\n"}
    visitor.api("POST", "apps", sloppy, expect=401)
    app = author.api("POST", "apps", sloppy, expect=201)
    client = OauthClient(app["clientId"], app.pop("clientSecret"), CALLBACK)
    assert (app["name"], app["kind"], app["redirectUri"]) == ("Tea bot", "web", CALLBACK)
    assert (author.read("apps")["apps"], stranger.read("apps")["apps"]) == ([app], [])
    visitor.read("apps", expect=401)
    stranger.api("DELETE", f"apps/{client.client_id}", expect=404)
    client.call(grant_type="client_credentials")
    author.api("DELETE", f"apps/{client.client_id}", expect=204)
    client.call(grant_type="client_credentials", expect=401)
    assert author.read("apps")["apps"] == []


def test_the_pages_show_the_secret_once(author, stranger):
    response = author.post("/accounts/apps/new/", {"name": "<b>Bot</b>", "kind": "script"})
    client = OauthClient(*re.findall('class="secret">(.+?)<', response.text), "")
    assert "no-store" in response["Cache-Control"]
    client.call(grant_type="client_credentials")
    page, deletion = author.page("/accounts/apps/"), f"/accounts/apps/{client.client_id}/delete/"
    assert (client.client_id in page, client.secret in page, "<b>Bot" in page) == (True, False, False)
    stranger.page(deletion, expect=404)
    assert "&lt;b&gt;Bot" in author.page(deletion)
    author.post(deletion)
    client.call(grant_type="client_credentials", expect=401)


def test_no_secret_code_or_token_is_stored(author):
    client = OauthClient.register(author)
    tokens = client.redeem(code := client.code_from(author))
    stored = str([list(model.objects.values()) for model in (App, Consent, AccessToken)])
    assert client.client_id in stored
    secrets = (client.secret, code, tokens["access_token"], tokens["refresh_token"])
    assert not any(secret in stored for secret in secrets)


@pytest.mark.parametrize(
    ("kind", "address"),
    [
        ("web", "example.org/back"),
        ("web", "localhost:8080"),
        ("web", "https:///back"),
        ("web", "https://[example/"),
        ("web", "https://example.org/#back"),
        ("web", "https://example.org/a b"),
        ("web", "https://one.example\\@two.example/"),
        ("web", "https://example.org/" + "x" * 2000),
        ("web", "teapot://back"),
        ("installed", "JavaScript://%0aalert(1)"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_address_is_refused_beside_its_field(author, kind, address):
    refused = author.api("POST", "apps", {"name": " ", "kind": kind, "redirectUri": address}, expect=400)
    assert set(refused["errors"]) == {"name", "redirectUri"}
    response = author.post("/accounts/apps/new/", {"name": "Kept", "kind": kind, "redirect_uri": address})
    assert (set(field_errors(response)), 'value="Kept"' in response.text) == ({"redirect_uri"}, True)


def test_there_is_a_limit_to_one_persons_apps(author, stranger, monkeypatch):
    monkeypatch.setattr(services, "MAX_APPS", 1)
    for owner in (author, stranger):
        OauthClient.register(owner)
    assert "up to 1 " in author.api("POST", "apps", {"name": "More", "kind": "web"}, expect=403)["detail"]


@pytest.mark.parametrize("door", ["page", "api"])
def test_a_person_sees_what_they_have_authorised_and_takes_it_back(author, stranger, moderator, door):
    client = OauthClient.register(author, "web")
    theirs = [client.authorized_by(stranger, scope=scope) for scope in ("vote", "read,vote")]
    others = client.authorized_by(moderator, scope="modlog")
    assert stranger.read("me/authorizations")["apps"] == [
        {"clientId": client.client_id, "name": "Tea bot", "owner": "author", "scopes": ["read", "vote"]}
    ]
    assert stranger.page("/accounts/apps/").count("Vote in your name") == 1
    author.api("DELETE", f"me/authorizations/{client.client_id}", expect=404)
    if door == "page":
        stranger.post(f"/accounts/apps/{client.client_id}/revoke/")
    else:
        stranger.api("DELETE", f"me/authorizations/{client.client_id}", expect=204)
    assert stranger.read("me/authorizations")["apps"] == []
    for tokens in theirs:
        client.refresh(tokens, expect=400)
    client.refresh(others)


def test_apps_are_in_the_download_and_go_with_the_account(author, stranger):
    own, other = OauthClient.register(author, name="Own"), OauthClient.register(stranger, name="Other")
    own.authorized_by(stranger)
    other.authorized_by(author)
    archive = zipfile.ZipFile(io.BytesIO(author.get("/v1/me/export").getvalue()))
    parts = [json.loads(archive.read(name)) for name in ("apps.json", "authorized-apps.json")]
    assert [[app["name"] for app in part] for part in parts] == [["Own"], ["Other"]]
    author.api("DELETE", "me", {"password": PASSWORD})
    assert [app.name for app in App.objects.all()] == ["Other"]
    assert (Consent.objects.count(), AccessToken.objects.count()) == (0, 0)
