"""What people do with apps. `interop.oauth.tokens` is what apps do."""

import secrets

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import digest_of
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from core.text import checked, tidy_line
from core.validation import Problems
from interop.oauth.models import AccessToken, App, AppKind, Consent
from interop.oauth.redirects import checked_redirect
from interop.oauth.selectors import apps_of, find_own_app

MAX_APPS = 100


def register_app(*, actor: User, name: str, kind: str, redirect_uri: str = "") -> tuple[App, str]:
    """The app and its secret, which cannot be had again. An installed app's is empty."""
    problems = Problems()
    with problems.of("name"):
        name = checked(tidy_line(name), field="name", limit=100, required=True)
    with problems.of("kind"):
        if kind not in AppKind.values:
            raise ValidationError(_("Use one of: {kinds}.").format(kinds=", ".join(AppKind.values)))
    with problems.of("redirect_uri"):
        redirect_uri = checked_redirect(redirect_uri, is_installed=kind == AppKind.INSTALLED)
    problems.raise_if_any()
    throttle("edit", actor.pk)
    if apps_of(actor).count() >= MAX_APPS:
        raise NotAllowed(_("You can have up to {most:,} apps. Delete one first.").format(most=MAX_APPS))
    # In hex, so that neither can begin with a hyphen and pass for an option on a command line.
    secret = "" if kind == AppKind.INSTALLED else secrets.token_hex(24)
    app = App.objects.create(
        owner=actor,
        name=name,
        kind=kind,
        client_id=secrets.token_hex(11),
        secret_digest=digest_of(secret),
        redirect_uri=redirect_uri,
    )
    return app, secret


@transaction.atomic
def delete_app(*, actor: User, client_id: str) -> None:
    delete_locked(App.objects.filter(pk=find_own_app(actor, client_id).pk))


@transaction.atomic
def withdraw_consent(*, actor: User, client_id: str) -> None:
    if not delete_locked(Consent.objects.filter(user=actor, app__client_id=client_id)):
        raise NotFound(_("You have not authorised that app."))


@transaction.atomic
def end_access(user: User) -> None:
    """No app acts for them any more. Their own apps stay registered."""
    delete_locked(Consent.objects.filter(user=user))
    AccessToken.objects.filter(user=user).delete()


def delete_locked(rows: QuerySet[App] | QuerySet[Consent]) -> bool:
    """The lock waits for a token that is being issued, which the cascade would otherwise miss."""
    ids = list(rows.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))
    rows.filter(pk__in=ids).delete()
    return bool(ids)
