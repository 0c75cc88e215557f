"""The one-time link by which a new site gets its first administrator."""

import secrets

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import SetupLink, User
from accounts.selectors import digest_of
from accounts.services import create_account, take_email
from core.postgres import sql
from core.refusals import NotFound


@transaction.atomic
def issue_setup_link() -> str | None:
    """A fresh secret for creating the first administrator, if the site still needs one."""
    SetupLink.objects.all().delete()
    if _has_administrator():
        return None
    secret = secrets.token_urlsafe(24)
    SetupLink.objects.create(digest=digest_of(secret))
    return secret


@transaction.atomic
def create_first_administrator(
    *, secret: str, username: str, password: str, email: str, address: str
) -> User:
    sql.lock("first administrator")
    require_setup_link(secret)
    user = create_account(username, password, email, address)
    take_email(user, email)
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"])
    SetupLink.objects.all().delete()
    return user


def require_setup_link(secret: str) -> None:
    if _has_administrator() or not SetupLink.objects.filter(digest=digest_of(secret)).exists():
        raise NotFound(_("This link has been used, or a restart has replaced it."), code="link")


def _has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()
