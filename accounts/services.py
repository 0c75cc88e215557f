from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts import site, validators
from accounts.mail import ConfirmationAsked
from accounts.models import ApiToken, User
from accounts.security import guessing
from accounts.security.two_factor import forgive_codes, require_code
from accounts.selectors import bare_username, find_user
from accounts.tokens import revoke_tokens_of
from core.events import publish
from core.hooks import hooks
from core.ratelimits import throttle
from core.refusals import LoginRequired, NotAllowed
from core.text import checked, tidy_line
from core.validation import Problems

MAX_BLOCKS = 1000


@transaction.atomic
def sign_up(*, username: str, password: str, email: str = "", invitation: str = "", address: str) -> User:
    site.require_sign_ups()
    user = create_account(username, password, email, address)
    site.admit(user, invitation)
    throttle("signup", address)
    # Last, so that finding out whether an address has an account costs as much as making one.
    take_email(user, email)
    guessing.trust(user.username, address)
    return user


def check_credentials(*, username: str, password: str, code: str = "", address: str) -> User:
    name = bare_username(username)[:80]
    guessing.count_guess(name, address)
    user = authenticate(username=name, password=password[: validators.MAX_PASSWORD + 1])
    if not isinstance(user, User):
        raise LoginRequired(_("That username and password do not match."))
    guessing.trust(name, address)
    require_code(user, code)
    return user


@transaction.atomic
def change_password(
    *, actor: User, old_password: str, new_password: str, keep: ApiToken | None = None
) -> None:
    problems = Problems()
    with problems.of("old_password"):
        validators.require_password(actor, old_password)
    with problems.of("new_password"):
        validators.check_new_password(actor, new_password)
    problems.raise_if_any()
    replace_password(actor, new_password, keep=keep)


def replace_password(user: User, password: str | None, *, keep: ApiToken | None = None) -> None:
    """Also ends other sessions and revokes tokens, since whoever knew the old password could make them."""
    user.set_password(password)
    user.save(update_fields=["password"])
    forgive_codes(user)
    revoke_tokens_of(user, keep=keep)
    for revoke in hooks("ACCESS_REVOKERS"):
        revoke(user)


def save_email(user: User, email: str) -> None:
    """Its refusal tells that the address has an account, so a rate limit has to come first."""
    user.email, user.email_confirmed = email, False
    try:
        user.save(update_fields=["email", "email_confirmed"])
    except IntegrityError as error:
        raise ValidationError({"email": _("Another account uses that address.")}) from error


def set_preferences(*, actor: User, **chosen: Any) -> None:
    if "about" in chosen:
        chosen["about"] = checked(tidy_line(chosen["about"]), field="about", limit=300)
        if chosen["about"] not in ("", actor.about):
            for require_unsuspended in hooks("SUSPENSION_CHECKS"):
                require_unsuspended(actor)
    throttle("edit", actor.pk)
    for name, value in chosen.items():
        setattr(actor, name, value)
    actor.save(update_fields=chosen)


@transaction.atomic
def set_blocked(*, actor: User, username: str, blocked: bool) -> None:
    other = find_user(username)
    throttle("edit", actor.pk)
    if not blocked:
        actor.blocks.filter(blocked=other).delete()
    elif other == actor:
        raise NotAllowed(_("You cannot block yourself."))
    elif actor.blocks.get_or_create(blocked=other)[1] and actor.blocks.count() > MAX_BLOCKS:
        raise NotAllowed(_("You can block up to {most:,} people.").format(most=MAX_BLOCKS))
    actor.forget_facts()


def create_account(username: str, password: str, email: str, address: str) -> User:
    throttle("signup_attempt", address)
    user = User(username=bare_username(username), email=tidy_line(email))
    problems = Problems()
    with problems.of("username"):
        validators.check_username(user.username)
    with problems.of("email"):
        validators.check_email(user.email)
    with problems.of("password"):
        validators.check_new_password(user, password)
    problems.raise_if_any()
    user.set_password(password)
    user.email = ""
    try:
        user.save()
    except IntegrityError as error:
        raise ValidationError({"username": _("That has just been taken.")}) from error
    for welcome in hooks("ACCOUNT_OPENERS"):
        welcome(user)
    for note in hooks("SIGN_UP_WATCHERS"):
        note(user, address)
    return user


def take_email(user: User, typed: str) -> None:
    if email := tidy_line(typed):
        save_email(user, email)
        if settings.SENDS_MAIL:
            publish(ConfirmationAsked(user.pk))
