from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from comments.models import Comment
from comments.things.selectors import Thing
from core.caches.invalidation import invalidate
from core.events import publish
from core.ratelimits import throttle
from core.refusals import NotFound
from inbox.events import MailWanted
from inbox.models import MailChoice, Notice, inbox_tag
from inbox.selectors import notices_for


def deliver(notices: Sequence[Notice]) -> None:
    """The caller has checked that each is new and welcome."""
    recipients = {notice.recipient_id for notice in notices}
    choices = MailChoice.objects.filter(user__in=recipients, user__email_confirmed=True)
    wanted = dict(choices.values_list("user", "types")) if settings.SENDS_MAIL else {}
    for notice in notices:
        notice.to_mail = notice.type in wanted.get(notice.recipient_id, ())
    Notice.objects.bulk_create(notices)
    for user_id in {notice.recipient_id for notice in notices if notice.to_mail}:
        publish(MailWanted(user_id))
    invalidate(*map(inbox_tag, recipients))


@transaction.atomic
def mark(*, actor: User, notice_id: int, read: bool) -> None:
    throttle("read", actor.pk)
    if not notices_for(actor).filter(pk=notice_id).update(read=read):
        raise NotFound(_("There is no such notice in your inbox."))
    invalidate(inbox_tag(actor.pk))


@transaction.atomic
def mark_several(*, actor: User, notices: QuerySet[Notice], read: bool) -> None:
    throttle("read", actor.pk)
    set_read(actor, notices, read=read)


def mark_all_read(*, actor: User, type: str | None = None, up_to: int | None = None) -> None:
    """With `up_to`, what has arrived since the reader last looked stays unread."""
    throttle("read", actor.pk)
    given: dict[str, Any] = {"type": type, "pk__lte": up_to}
    conditions = {name: value for name, value in given.items() if value is not None}
    set_read(actor, Notice.objects.filter(**conditions))


@transaction.atomic
def set_read(user: User, notices: QuerySet[Notice], *, read: bool = True) -> None:
    # Locked in one order, since the mail worker and another tab may be changing the same rows.
    others = notices.filter(recipient=user, read=not read).order_by("pk").select_for_update(of=["self"])
    if Notice.objects.filter(pk__in=others.values("pk")).update(read=read):
        invalidate(inbox_tag(user.pk))


def follow_status(thing: Thing) -> None:
    """A notice comes and goes with its subject, and so must the badge."""
    about = {"comment": thing.pk} if isinstance(thing, Comment) else {"comment": None, "post": thing.pk}
    told = Notice.objects.filter(**about, read=False).values_list("recipient", flat=True)
    # After the commit, so that a notice that is being delivered meanwhile is found, or finds the change.
    transaction.on_commit(lambda: invalidate(*map(inbox_tag, set(told))), robust=True)
