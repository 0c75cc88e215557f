import hashlib
from collections.abc import Iterable

from django.contrib.auth.middleware import get_user
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.db.models.functions import Upper
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import ERASED_PREFIX, IMPORTED_PREFIX, Block, User, Viewer
from core.refusals import LoginRequired, NotFound
from core.text import tidy_line


def viewer_of(request: HttpRequest) -> Viewer:
    """A page's `request.user` without its lazy wrapper, which slows every use of it."""
    return get_user(request) if hasattr(request, "session") else AnonymousUser()


def actor_of(request: HttpRequest) -> User:
    """The logged-in user behind a request to any door."""
    if not isinstance(request.user, User):
        raise LoginRequired(_("You need to be logged in to do that."))
    return request.user


def bare_username(typed: str) -> str:
    name = tidy_line(typed).removeprefix("/")
    return name[2:] if name.lower().startswith("u/") else name


def find_user(name: str) -> User:
    """The local account with this name, or else the imported author."""
    name = bare_username(name)
    named = User.objects.filter(username__iexact=name) | User.objects.filter(
        username__iexact=IMPORTED_PREFIX + name
    )
    if (user := named.order_by("is_imported").first()) and not user.is_erased:
        return user
    raise NotFound(_("There is nobody with that name."), code="no_user")


def find_local_user(name: str, *, field: str = "username") -> User:
    """For a name that was typed, of someone who can log in."""
    try:
        return require_local(find_user(name), field=field)
    except NotFound as refusal:
        raise ValidationError({field: ValidationError(refusal.message, refusal.code)}) from refusal


def require_local(user: User, *, field: str = "username") -> User:
    if user.is_imported:
        raise ValidationError({field: _("That is an imported author, who cannot log in here.")})
    if user.is_robot:
        raise ValidationError({field: _("That account is the site's own.")})
    return user


def unambiguous_names(usernames: Iterable[str]) -> dict[str, str]:
    """For each, the shortest name by which `find_user` finds that very account."""
    names = {username: username.removeprefix(IMPORTED_PREFIX) for username in usernames}
    imported = [name.upper() for username, name in names.items() if name != username]
    local = User.objects.annotate(key=Upper("username")).filter(key__in=imported)
    taken = set(local.values_list("key", flat=True))
    return {username: username if name.upper() in taken else name for username, name in names.items()}


def users_numbered(ids: Iterable[int]) -> QuerySet[User]:
    return User.objects.filter(pk__in=ids).exclude(username__startswith=ERASED_PREFIX)


def digest_of(secret: str) -> str:
    # These secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def blocks_of(user: User) -> QuerySet[Block]:
    return user.blocks.select_related("blocked").order_by("-pk")
