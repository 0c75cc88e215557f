"""Staff hand an imported author's history to its owner, or erase it. Both are in the site's log."""

import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.deletion import WritingDisowned, empty_account
from accounts.models import User
from accounts.selectors import digest_of
from communities.log import record_account_edit
from communities.models import Community
from communities.profiles import PROFILE_PREFIX
from communities.restrictions import require_unbanned
from core.events import publish
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import NotAllowed
from interop.authors.accounts import LOCK
from interop.authors.handover import HistoryHandedOver, hand_over, pass_on_flair
from interop.authors.selectors import claimable_author, find_imported_author
from interop.models import ClaimLink, RetiredAuthor

LINK_LIFETIME = timedelta(days=14)


@transaction.atomic
def issue_claim_link(*, actor: User, name: str) -> tuple[str, datetime]:
    """Its secret, and when it expires. It replaces any earlier one."""
    author = _locked_author(actor, name)
    secret, expires_at = secrets.token_urlsafe(24), timezone.now() + LINK_LIFETIME
    ClaimLink.objects.update_or_create({"digest": digest_of(secret), "expires_at": expires_at}, author=author)
    record_account_edit(actor, author, "hand-over link issued")
    return secret, expires_at


@transaction.atomic
def withdraw_claim_link(*, actor: User, name: str) -> None:
    author = _locked_author(actor, name)
    if ClaimLink.objects.filter(author=author).delete()[0]:
        record_account_edit(actor, author, "hand-over link withdrawn")


@transaction.atomic
def claim_history(*, actor: User, secret: str) -> User:
    """Returns the author as they were. The worker moves whatever one batch leaves."""
    require_unbanned(actor)
    throttle("edit", actor.pk)
    claimable_author(secret)  # so that a wrong secret holds up no import
    sql.lock(LOCK)
    author = claimable_author(secret)
    hand_over([HistoryHandedOver(author.pk, actor.pk)])
    pass_on_flair(author, actor)
    _retire(author, heir=actor)
    record_account_edit(actor, actor, f"took over the history of {author.username}")
    return author


@transaction.atomic
def erase_author(*, actor: User, name: str) -> None:
    """The name goes at once, and the worker erases the text."""
    author = _locked_author(actor, name)
    # So that it is renamed, as any deleted account's is.
    profile = Community.objects.filter(name__iexact=PROFILE_PREFIX + author.display_name, is_imported=True)
    profile.filter(profile_of=None).update(profile_of=author)
    _retire(author, heir=None)
    publish(WritingDisowned(author.pk))
    record_account_edit(actor, author, "imported author erased")


def _locked_author(actor: User, name: str) -> User:
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can hand over or erase an imported author."))
    throttle("moderate", actor.pk)
    sql.lock(LOCK)
    return find_imported_author(name)


def _retire(author: User, *, heir: User | None) -> None:
    ClaimLink.objects.filter(author=author).delete()
    empty_account(author)
    RetiredAuthor.objects.create(author=author, heir=heir)
