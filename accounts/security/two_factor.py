"""A second step at log-in: a code from an authenticator app (TOTP), or a recovery code that works once."""

import re
import secrets
import time

import pyotp
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import SecondFactor, User
from accounts.selectors import digest_of
from accounts.site import current_site
from accounts.validators import require_password
from core.ratelimits import forgive, throttle
from core.refusals import LoginRequired, NotAllowed

RECOVERY_CODES = 10
RECOVERY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # without the characters that people confuse


class CodeRequired(LoginRequired):
    """The password was right."""

    def __init__(self, user: User) -> None:
        super().__init__(_("This account also needs a code from its authenticator app."), codeRequired=True)
        self.user = user


def factor_of(user: User) -> SecondFactor | None:
    return SecondFactor.objects.filter(user=user, is_on=True).first()


@transaction.atomic
def begin(*, actor: User, resume: str = "") -> SecondFactor:
    """The secret to put into an app. It protects nothing until `turn_on` has seen a code made from it.

    It is new, so that nobody else has seen it, unless `resume` is the digest of the one that is waiting.
    """
    factor = SecondFactor.objects.select_for_update().get_or_create(user=actor)[0]
    if factor.is_on:
        raise NotAllowed(_("Two-factor authentication is already on."))
    if digest_of(factor.secret) != resume:
        factor.secret = pyotp.random_base32()
        factor.save()
    return factor


def app_link(factor: SecondFactor) -> str:
    issuer = current_site().name.replace(":", " ")
    return pyotp.TOTP(factor.secret).provisioning_uri(factor.user.username, issuer_name=issuer)


@transaction.atomic
def turn_on(*, actor: User, password: str, code: str) -> list[str]:
    """Returns the recovery codes."""
    require_password(actor, password)
    if not _spend(actor, code, is_on=False):
        raise ValidationError({"code": _wrong_code()})
    SecondFactor.objects.filter(user=actor).update(is_on=True)
    # Sessions are tied to the hash, so a new salt ends those that were opened with the password alone.
    actor.password = make_password(password)
    actor.save(update_fields=["password"])
    return _new_recovery_codes(actor)


@transaction.atomic
def turn_off(*, actor: User, password: str, code: str) -> None:
    require_both(actor, password, code)
    SecondFactor.objects.filter(user=actor).delete()


@transaction.atomic
def renew_recovery_codes(*, actor: User, password: str, code: str) -> list[str]:
    if not factor_of(actor):
        raise NotAllowed(_("Two-factor authentication is off."))
    require_both(actor, password, code)
    return _new_recovery_codes(actor)


def require_both(actor: User, password: str, code: str) -> None:
    require_password(actor, password)
    if factor_of(actor) and not _spend(actor, code):
        raise ValidationError({"code": _wrong_code()})


def require_code(user: User, code: str) -> None:
    """The second step of a log-in, for an account that has one."""
    if not factor_of(user):
        return
    if not code.strip():
        raise CodeRequired(user)
    if not _spend(user, code):
        raise LoginRequired(_wrong_code(), codeRequired=True)


def forgive_codes(user: User) -> None:
    forgive("password", f"code {user.pk}")
    forgive("code", user.pk)


@transaction.atomic
def _spend(user: User, typed: str, *, is_on: bool = True) -> bool:
    # By account and not by address: only someone who has the password gets this far.
    throttle("password", f"code {user.pk}")
    throttle("code", user.pk)  # at the rate above alone, a guesser would be in within months
    factor = SecondFactor.objects.select_for_update().filter(user=user, is_on=is_on).first()
    if not factor:
        return False
    code, app = _bare(typed), pyotp.TOTP(factor.secret)
    now = int(time.time()) // app.interval
    # A step either way allows for a phone's clock. One that has been used is never taken again.
    steps = [step for step in (now - 1, now, now + 1) if step > factor.last_step]
    if matched := [step for step in steps if secrets.compare_digest(app.generate_otp(step), code)]:
        factor.last_step = matched[0]
    elif digest_of(code) in factor.recovery_digests:
        factor.recovery_digests.remove(digest_of(code))
    else:
        return False
    factor.save()
    forgive_codes(user)
    return True


def _new_recovery_codes(user: User) -> list[str]:
    codes = ["-".join(_group() for _part in range(3)) for _code in range(RECOVERY_CODES)]
    SecondFactor.objects.filter(user=user).update(recovery_digests=[digest_of(_bare(c)) for c in codes])
    return codes


def _group() -> str:
    return "".join(secrets.choice(RECOVERY_ALPHABET) for _letter in range(4))


def _bare(typed: str) -> str:
    return re.sub("[^a-z0-9]", "", typed.lower())


def _wrong_code() -> str:
    return _("That code is wrong, or has been used. Wait for the next one, or use a recovery code.")
