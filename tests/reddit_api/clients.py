"""An OAuth client that shows the very answers which PRAW would interpret."""

from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

CALLBACK = "https://bot.example/back?from=forum"


@dataclass
class OauthClient:
    client_id: str
    secret: str | None
    redirect_uri: str

    @classmethod
    def register(cls, owner, kind="script", name="Tea bot", redirect_uri=CALLBACK):
        app = owner.api("POST", "apps", {"name": name, "kind": kind, "redirectUri": redirect_uri}, expect=201)
        return cls(app["clientId"], app["clientSecret"], redirect_uri)

    def call(self, endpoint="access_token", *, expect=200, **form):
        basic = b64encode(f"{self.client_id}:{self.secret or ''}".encode()).decode()
        response = Client(enforce_csrf_checks=True).post(
            f"/api/v1/{endpoint}",
            urlencode(form),
            "application/x-www-form-urlencoded",
            headers={"Authorization": f"Basic {basic}"},
        )
        assert response.status_code == expect, response.content
        assert "no-store" in response["Cache-Control"]
        return response.json()

    def asking(self, **changes):
        query = {"client_id": self.client_id, "redirect_uri": self.redirect_uri, "response_type": "code"}
        query |= {"scope": "identity read", "duration": "permanent", "state": "a b&c"}
        return f"/api/v1/authorize?{urlencode(query | changes)}"

    def code_from(self, person, **changes):
        return answer_in(person.post(self.asking(**changes), {"allow": ""}))["code"]

    def redeem(self, code, **changes):
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": self.redirect_uri}
        return self.call(**form | changes)

    def authorized_by(self, person, **changes):
        return self.redeem(self.code_from(person, **changes))

    def refresh(self, tokens, **options):
        return self.call(grant_type="refresh_token", refresh_token=tokens["refresh_token"], **options)


def answer_in(response):
    assert response.status_code == 302
    return dict(parse_qsl(urlsplit(response["Location"]).query))
