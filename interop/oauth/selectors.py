import secrets
from dataclasses import dataclass

from django.contrib.postgres.aggregates import JSONBAgg
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import digest_of
from accounts.viewers import find_viewer
from core.postgres.lookups import Lookup
from core.refusals import LoginRequired, NotFound
from core.text import tidy_line
from interop.oauth.models import AccessToken, App, Consent
from interop.oauth.scopes import EVERYTHING

# Not cached, so that deleting a row is all it takes to end a token.
TOKEN_ROWS = Lookup(
    lambda: AccessToken.objects.annotate(
        owner_id=Subquery(App.objects.filter(pk=OuterRef("app")).values("owner"))
    ),
    key="digest",
)


@dataclass(frozen=True)
class Grant:
    """What an access token stands for. An app that acts for nobody has no user."""

    user: User | None
    app_id: int
    scopes: frozenset[str]

    def allows(self, scope: str) -> bool:
        return EVERYTHING in self.scopes or scope in self.scopes


def grant_for(token: str) -> Grant | None:
    """None if the token is unknown, expired or revoked, or its user or its app's owner is deactivated."""
    row = TOKEN_ROWS.one(digest_of(token.strip()))
    if not row or row.expires_at <= timezone.now():
        return None
    user = None
    if row.user_id and not (user := find_viewer(row.user_id)):
        return None
    if (owner_id := vars(row)["owner_id"]) != row.user_id and not find_viewer(owner_id):
        return None
    return Grant(user, row.app_id, frozenset(row.scopes))


def app_in_service(client_id: str) -> App | None:
    apps = App.objects.filter(owner__is_active=True).select_related("owner")
    return apps.filter(client_id=tidy_line(client_id)).first()


def authenticated_app(client_id: str, secret: str) -> App:
    app = app_in_service(client_id)
    if not (app and secrets.compare_digest(app.secret_digest, digest_of(secret.strip()))):
        raise LoginRequired(_("That client id and secret do not match. Send them by HTTP Basic."))
    return app


def apps_of(user: User) -> QuerySet[App]:
    return App.objects.filter(owner=user).order_by("-pk")


def find_own_app(user: User, client_id: str) -> App:
    if app := apps_of(user).filter(client_id=client_id).first():
        return app
    raise NotFound(_("You have no such app."))


def authorized_by(user: User) -> QuerySet[App]:
    """The apps that may act for them. Each has `granted`: the scopes of each time that they agreed."""
    in_force = Consent.objects.filter(user=user).exclude(expires_at__lte=timezone.now())
    apps = App.objects.filter(consents__in=in_force).annotate(granted=JSONBAgg("consents__scopes"))
    return apps.select_related("owner").order_by("-pk")


def granted_scopes(app: App) -> list[str]:
    """For an app from `authorized_by`."""
    return sorted(set[str]().union(*vars(app)["granted"]))
