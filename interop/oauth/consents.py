"""An app asks a person to let it act for them, and they answer."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import digest_of
from core.ratelimits import throttle
from interop.oauth.models import App, Consent
from interop.oauth.redirects import with_answer
from interop.oauth.scopes import parse_scopes
from interop.oauth.selectors import app_in_service

CODE_LIFETIME = timedelta(minutes=10)


@dataclass(frozen=True)
class Asking:
    app: App
    scopes: list[str]
    is_permanent: bool
    state: str


def checked_asking(*, client_id: str, redirect_uri: str, scope: str, duration: str, state: str) -> Asking:
    """A fault is shown here and not sent back, or any link could bounce people to an app's address."""
    if not (app := app_in_service(client_id)):
        raise ValidationError({"client_id": _("No app has that id. It may have been deleted.")})
    if not app.redirect_uri:
        raise ValidationError({"redirect_uri": _("This app was registered without a redirect address.")})
    if redirect_uri.strip() != app.redirect_uri:
        raise ValidationError({"redirect_uri": _("That is not exactly the address that the app registered.")})
    return Asking(app, parse_scopes(scope), duration == "permanent", state)


def allow(*, actor: User, asking: Asking) -> str:
    """Returns where to send them."""
    throttle("edit", actor.pk)
    code = secrets.token_urlsafe(32)
    Consent.objects.create(
        app=asking.app,
        user=actor,
        scopes=asking.scopes,
        is_permanent=asking.is_permanent,
        code_digest=digest_of(code),
        expires_at=timezone.now() + CODE_LIFETIME,
    )
    return with_answer(asking.app.redirect_uri, state=asking.state, code=code)


def decline(asking: Asking) -> str:
    return with_answer(asking.app.redirect_uri, state=asking.state, error="access_denied")
