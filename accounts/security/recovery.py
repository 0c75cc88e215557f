"""An account's address, and getting back in by it."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.mail import ConfirmationAsked, ResetAsked
from accounts.models import User
from accounts.security import guessing
from accounts.security.links import CONFIRMATION, RESET
from accounts.selectors import bare_username
from accounts.services import replace_password, save_email
from accounts.validators import check_email, check_new_password, require_password
from core.events import publish
from core.ratelimits import throttle
from core.refusals import NotAllowed, RateLimited
from core.text import tidy_line
from core.validation import Problems


@transaction.atomic
def change_email(*, actor: User, email: str, password: str) -> None:
    """An empty address removes it."""
    require_password(actor, password)
    email = tidy_line(email)
    with Problems.alone("email"):
        check_email(email)
    if email == actor.email:
        return
    if email:
        throttle("mail", actor.pk)
    save_email(actor, email)
    if email and settings.SENDS_MAIL:
        publish(ConfirmationAsked(actor.pk))


def ask_for_confirmation(*, actor: User) -> None:
    if not settings.SENDS_MAIL:
        raise NotAllowed(_("This site sends no email, so it cannot confirm an address."))
    if not actor.email or actor.email_confirmed:
        raise NotAllowed(_("You have no address that is waiting to be confirmed."))
    throttle("mail", actor.pk)
    publish(ConfirmationAsked(actor.pk))


@transaction.atomic
def confirm_email(*, secret: str) -> None:
    user = CONFIRMATION.owner_of(secret, lock=True)
    user.email_confirmed = True
    user.save(update_fields=["email_confirmed"])


def ask_for_reset(*, account: str, address: str) -> None:
    """`account` is a username or an address. The answer is the same whether or not anyone has it."""
    if not settings.SENDS_MAIL:
        raise NotAllowed(_("This site sends no email. Ask its staff for a link to reset your password."))
    throttle("mail", address)
    typed = bare_username(account)
    named = Q(username__iexact=typed) | (Q(email__iexact=typed) & ~Q(email=""))
    if user := User.objects.filter(named).first():
        with suppress(RateLimited):
            throttle("mail", f"reset {user.pk}")
            publish(ResetAsked(user.pk))


@transaction.atomic
def reset_password(*, secret: str, new_password: str, address: str) -> None:
    """It logs nobody in, so a second factor is still asked for."""
    user = RESET.owner_of(secret, lock=True)
    with Problems.alone("new_password"):
        check_new_password(user, new_password)
    replace_password(user, new_password)
    guessing.trust(user.username, address)
