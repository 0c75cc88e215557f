"""Deleting an account. Its row stays, emptied and nameless, so that votes and replies keep their places."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import Block, SecondFactor, User, erased_name
from accounts.security.two_factor import require_both
from accounts.services import replace_password
from core.events import Event, publish
from core.hooks import hooks
from core.models import IdempotentRequest
from core.postgres import sql
from core.refusals import NotAllowed

# The recount holds these equal to rows that stay.
COUNTERS = {"post_karma", "comment_karma", "award_karma", "coins"}


@dataclass(frozen=True)
class WritingDisowned(Event):
    """A deleted account's posts, comments and messages are to be erased too."""

    user_id: int


@transaction.atomic
def delete_account(*, actor: User, password: str, code: str = "", erase_writing: bool = False) -> None:
    require_both(actor, password, code)
    if actor.is_superuser:
        sql.lock("first administrator")
        if not User.objects.filter(is_superuser=True, is_active=True).exclude(pk=actor.pk).exists():
            raise NotAllowed(_("You are this site's only administrator, so your account has to stay."))
    empty_account(actor)
    if erase_writing:
        publish(WritingDisowned(actor.pk))


def empty_account(user: User) -> None:
    """Inside a transaction, in which the caller has checked who is asking."""
    for erase in hooks("ACCOUNT_ERASERS"):
        erase(user)
    Block.objects.filter(Q(user=user) | Q(blocked=user)).delete()
    SecondFactor.objects.filter(user=user).delete()
    IdempotentRequest.objects.filter(caller=user.pk).delete()
    blank = User(
        pk=user.pk, username=erased_name(user.username), is_active=False, is_imported=user.is_imported
    )
    blank.save(update_fields={f.name for f in User._meta.concrete_fields if not f.primary_key} - COUNTERS)
    replace_password(blank, None)
