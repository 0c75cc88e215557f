"""The grants by which an app gets an access token, and giving one back."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.security.two_factor import factor_of
from accounts.selectors import bare_username, digest_of
from accounts.services import check_credentials
from core.refusals import LoginRequired, Refusal
from interop.oauth.models import AccessToken, App, AppKind, Consent
from interop.oauth.services import delete_locked

LIFETIME = timedelta(days=1)


class GrantRefused(Refusal):
    """Reddit answers most of these with 200, and PRAW shows the reason only then."""

    def __init__(self, error: str, message: str, *, status: int = 200) -> None:
        super().__init__(message)
        self.error, self.status = error, status


@dataclass(frozen=True)
class Issued:
    access_token: str
    scopes: list[str]
    refresh_token: str = ""


def for_password(
    app: App, *, username: str, password: str, code: str, scopes: list[str], address: str
) -> Issued:
    if app.kind != AppKind.SCRIPT:
        raise GrantRefused("unauthorized_client", _("Only a script can log in with a password."))
    if bare_username(username).upper() != app.owner.username.upper():
        raise GrantRefused("invalid_grant", _("A script can log in only as the account that registered it."))
    # Any password may hold a colon, so it is split only where a code is needed.
    if not code and ":" in password and factor_of(app.owner):
        password, _colon, code = password.rpartition(":")
    try:
        user = check_credentials(username=username, password=password, code=code, address=address)
    except LoginRequired as refusal:
        raise GrantRefused("invalid_grant", refusal.message) from refusal
    with transaction.atomic():
        _hold(app)
        return Issued(_issue(app, scopes, user_id=user.pk), scopes)


def for_client(app: App, *, scopes: list[str]) -> Issued:
    if app.kind == AppKind.INSTALLED:
        raise GrantRefused("unauthorized_client", _("An installed app uses the installed_client grant."))
    return for_device(app, scopes=scopes)


@transaction.atomic
def for_device(app: App, *, scopes: list[str]) -> Issued:
    _hold(app)
    return Issued(_issue(app, scopes), scopes)


def for_code(app: App, *, code: str, redirect_uri: str) -> Issued:
    if redirect_uri.strip() != app.redirect_uri:
        raise GrantRefused("invalid_grant", _("That is not exactly the address that the app registered."))
    with transaction.atomic():
        consent = _held_consent(app, code_digest=digest_of(code.strip()))
        if consent and not consent.is_redeemed:
            return _redeem(app, consent)
        if consent:
            # Two parties have had this code, and there is no telling which of them got the tokens.
            consent.delete()
    raise GrantRefused("invalid_grant", _("That code is wrong, has expired or has been used."))


@transaction.atomic
def for_refresh_token(app: App, *, refresh_token: str) -> Issued:
    """The refresh token stays the same, since bots keep it in their configuration."""
    if not (consent := _held_consent(app, refresh_digest=digest_of(refresh_token := refresh_token.strip()))):
        raise GrantRefused("invalid_grant", _("That refresh token is wrong or has been revoked."), status=400)
    access_token = _issue(app, consent.scopes, user_id=consent.user_id, consent=consent)
    return Issued(access_token, consent.scopes, refresh_token)


@transaction.atomic
def revoke(app: App, *, token: str) -> None:
    """Either kind. A refresh token takes its access tokens with it, and an unknown one is no error."""
    digest = digest_of(token.strip())
    delete_locked(Consent.objects.filter(app=app, refresh_digest=digest))
    AccessToken.objects.filter(app=app, digest=digest).delete()


def _hold(app: App) -> None:
    """So that it is not deleted while a token is made for it."""
    if not App.objects.select_for_update(no_key=True).filter(pk=app.pk).exists():
        raise LoginRequired(_("That app has been deleted."))


def _held_consent(app: App, **digest: str) -> Consent | None:
    _hold(app)
    in_force = app.consents.filter(user__is_active=True).exclude(expires_at__lte=timezone.now())
    return in_force.select_for_update(of=["self"]).filter(**digest).first()


def _redeem(app: App, consent: Consent) -> Issued:
    access_token = _issue(app, consent.scopes, user_id=consent.user_id, consent=consent)
    consent.is_redeemed, refresh_token = True, ""
    if consent.is_permanent:
        refresh_token = f"upr_{secrets.token_urlsafe(32)}"
        consent.refresh_digest, consent.expires_at = digest_of(refresh_token), None
    else:
        consent.expires_at = timezone.now() + LIFETIME
    consent.save()
    return Issued(access_token, consent.scopes, refresh_token)


def _issue(app: App, scopes: list[str], *, user_id: int | None = None, consent: Consent | None = None) -> str:
    secret = f"upo_{secrets.token_urlsafe(32)}"
    AccessToken.objects.create(
        digest=digest_of(secret),
        app=app,
        user_id=user_id,
        consent=consent,
        scopes=scopes,
        expires_at=timezone.now() + LIFETIME,
    )
    return secret
