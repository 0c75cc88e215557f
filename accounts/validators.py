"""The rules for a username, an address and a password."""

import re

from django.contrib.auth import password_validation
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User, erased_name
from core.ratelimits import forgive, throttle

USERNAME = re.compile("[A-Za-z0-9_-]{3,20}")
# Names that would pass for the site's own voice.
RESERVED_NAMES = {"automoderator", "deleted", "removed"}
MAX_PASSWORD = 1024


def check_username(username: str) -> None:
    if not USERNAME.fullmatch(username):
        raise ValidationError(_("Use 3 to 20 letters, digits, hyphens or underscores."))
    holders = User.objects.filter(Q(username__iexact=username) | Q(username=erased_name(username)))
    if username.lower() in RESERVED_NAMES or holders.exists():
        raise ValidationError(_("That username is taken."))


def check_email(email: str) -> None:
    if not email:
        return
    if len(email) > 254:
        raise ValidationError(_("An address can have up to 254 characters."))
    validate_email(email)


def check_new_password(user: User, password: str) -> None:
    if len(password) > MAX_PASSWORD:
        raise ValidationError(_("A password can have up to {most:,} characters.").format(most=MAX_PASSWORD))
    password_validation.validate_password(password, user)


def require_password(actor: User, password: str) -> None:
    """Before a change that somebody at an unlocked screen must not be able to make."""
    throttle("password", actor.pk)
    if not actor.check_password(password[: MAX_PASSWORD + 1]):
        raise ValidationError({"password": _("That is not your current password.")})
    forgive("password", actor.pk)
