import re
import secrets
from collections.abc import Iterable

from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Upper

from accounts.models import IMPORTED_PREFIX, ApiToken, SetupLink, User, token_tag
from accounts.selectors import bare_username, digest_of, has_administrator, require_setup_link
from core import sql
from core.invalidation import invalidate
from core.ratelimits import forgive, throttle
from core.refusals import LoginRequired, NotFound
from core.text import checked, tidy_line
from core.validation import Problems

USERNAME = re.compile("[A-Za-z0-9_-]{3,20}")
# Names that would pass for the site's own voice.
RESERVED_NAMES = {"automoderator", "deleted", "removed"}
MAX_PASSWORD = 1024


def sign_up(*, username: str, password: str, email: str = "", address: str) -> User:
    throttle("signup_attempt", address)
    user = User(username=bare_username(username), email=tidy_line(email))
    problems = Problems()
    with problems.of("username"):
        _check_username(user.username)
    with problems.of("email"):
        _check_email(user.email)
    with problems.of("password"):
        _check_password(user, password)
    problems.raise_if_any()
    throttle("signup", address)
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        field = "email" if "user_email_unique" in str(error).partition("\n")[0] else "username"
        raise ValidationError({field: f"That {field} has just been taken."}) from error
    return user


def check_credentials(*, username: str, password: str, address: str) -> User:
    name = bare_username(username)[:80]
    # Guesses count per address and name together, so that nobody can lock another person out.
    guesser = f"{address} {name.upper()}"
    throttle("login", address)
    throttle("password", guesser)
    user = authenticate(username=name, password=password[: MAX_PASSWORD + 1])
    if not isinstance(user, User):
        raise LoginRequired("That username and password do not match.")
    forgive("password", guesser)
    return user


@transaction.atomic
def change_password(
    *, actor: User, old_password: str, new_password: str, keep: ApiToken | None = None
) -> None:
    """Also ends other sessions and revokes tokens, since whoever knew the old password could make them."""
    throttle("password", actor.pk)
    problems = Problems()
    with problems.of("old_password"):
        if not actor.check_password(old_password):
            raise ValidationError("That is not your current password.")
    with problems.of("new_password"):
        _check_password(actor, new_password)
    problems.raise_if_any()
    actor.set_password(new_password)
    actor.save(update_fields=["password"])
    _revoke(actor.tokens.exclude(pk=keep.pk if keep else 0))


def issue_token(*, actor: User, name: str = "") -> tuple[ApiToken, str]:
    name = checked(tidy_line(name), field="name", limit=100)
    throttle("edit", actor.pk)
    secret = f"upt_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=actor, name=name, digest=digest_of(secret)), secret


@transaction.atomic
def revoke_token(*, actor: User, token_id: int) -> None:
    if not _revoke(actor.tokens.filter(pk=token_id)):
        raise NotFound("You have no such token.")


@transaction.atomic
def issue_setup_link() -> str | None:
    """A fresh secret for creating the first administrator, if the site still needs one."""
    SetupLink.objects.all().delete()
    if has_administrator():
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
    user = sign_up(username=username, password=password, email=email, address=address)
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"])
    SetupLink.objects.all().delete()
    return user


def imported_authors(names: Iterable[str]) -> dict[str, int]:
    """The placeholder account for each of these Reddit names, made where missing."""
    usernames = {name: IMPORTED_PREFIX + name for name in sorted(set(names))}
    unusable = make_password(None)
    User.objects.bulk_create(
        (User(username=username, password=unusable, is_imported=True) for username in usernames.values()),
        ignore_conflicts=True,
    )
    wanted = [username.upper() for username in usernames.values()]
    found = dict(User.objects.annotate(key=Upper("username")).filter(key__in=wanted).values_list("key", "pk"))
    return {name: found[username.upper()] for name, username in usernames.items()}


def _revoke(tokens: QuerySet[ApiToken]) -> bool:
    if digests := list(tokens.values_list("digest", flat=True)):
        ApiToken.objects.filter(digest__in=digests).delete()
        invalidate(*map(token_tag, digests))
    return bool(digests)


def _check_username(username: str) -> None:
    if not USERNAME.fullmatch(username):
        raise ValidationError("Use 3 to 20 letters, digits, hyphens or underscores.")
    if username.lower() in RESERVED_NAMES or User.objects.filter(username__iexact=username).exists():
        raise ValidationError("That username is taken.")


def _check_email(email: str) -> None:
    if not email:
        return
    if len(email) > 254:
        raise ValidationError("An address can have up to 254 characters.")
    validate_email(email)
    if User.objects.exclude(email="").filter(email__iexact=email).exists():
        raise ValidationError("Another account uses that address.")


def _check_password(user: User, password: str) -> None:
    if len(password) > MAX_PASSWORD:
        raise ValidationError(f"A password can have up to {MAX_PASSWORD:,} characters.")
    password_validation.validate_password(password, user)
