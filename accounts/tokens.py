"""A person's tokens for /v1. `accounts.viewers` finds the one that a request brings."""

import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import ApiToken, User, token_tag
from accounts.selectors import digest_of
from core.caches.invalidation import invalidate
from core.ratelimits import throttle
from core.refusals import NotFound
from core.text import checked, tidy_line


def issue_token(*, actor: User, name: str = "") -> tuple[ApiToken, str]:
    name = checked(tidy_line(name), field="name", limit=100)
    throttle("edit", actor.pk)
    secret = f"upt_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=actor, name=name, digest=digest_of(secret)), secret


@transaction.atomic
def revoke_token(*, actor: User, token_id: int) -> None:
    if not _revoke(actor.tokens.filter(pk=token_id)):
        raise NotFound(_("You have no such token."))


def revoke_tokens_of(user: User, *, keep: ApiToken | None) -> None:
    _revoke(user.tokens.exclude(pk=keep.pk if keep else 0))


def _revoke(tokens: QuerySet[ApiToken]) -> bool:
    if digests := list(tokens.values_list("digest", flat=True)):
        ApiToken.objects.filter(digest__in=digests).delete()
        invalidate(*map(token_tag, digests))
    return bool(digests)


def tokens_of(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(user=user).order_by("-pk")
