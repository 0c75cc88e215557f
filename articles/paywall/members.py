"""Memberships, which staff or their billing system grant and end. Each act is in the site's log."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user, require_local
from articles.models import Member
from communities.log import record_account_edit
from core.ratelimits import throttle
from core.refusals import NotAllowed


def current_members() -> QuerySet[Member]:
    return Member.objects.filter(Q(until=None) | Q(until__gt=timezone.now()))


def current_membership(user: User) -> Member | None:
    return current_members().filter(user=user).first()


def membership_of(*, actor: User, username: str) -> Member | None:
    if (user := find_user(username)) != actor:
        _require_staff(actor)
    return current_membership(user)


@transaction.atomic
def grant(*, actor: User, username: str, until: datetime | None = None) -> None:
    """It replaces any earlier one, so a billing system can repeat it."""
    _require_staff(actor)
    user = require_local(find_user(username))
    throttle("moderate", actor.pk)
    if not Member.objects.filter(user=user, until=until).exists():
        Member.objects.update_or_create(user=user, defaults={"until": until})
        record_account_edit(
            actor, user, f"member: until {until:%Y-%m-%d %H:%M %Z}" if until else "member: yes"
        )


@transaction.atomic
def end(*, actor: User, username: str) -> None:
    _require_staff(actor)
    throttle("moderate", actor.pk)
    if Member.objects.filter(user=(user := find_user(username))).delete()[0]:
        record_account_edit(actor, user, "member: no")


def _require_staff(actor: User) -> None:
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can manage memberships."))
