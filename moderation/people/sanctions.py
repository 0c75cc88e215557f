from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.html import linebreaks
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from accounts.selectors import find_user, require_local
from comments.models import Comment
from communities import restrictions
from communities.log import record
from communities.models import (
    Community,
    JoinRequest,
    Membership,
    ModAction,
    Permission,
    Restriction,
    Role,
    Sanction,
)
from communities.selectors import find_moderated_community
from core.markdown import render_markdown
from core.ratelimits import is_within, throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line, tidy_markdown
from inbox.letters import send_letter
from moderation.services import checked_reason
from posts.models import Post

DAYS = range(1, 3651)
LOGGED_AS = {
    Sanction.BAN: (ModAction.BAN, ModAction.UNBAN),
    Sanction.MUTE: (ModAction.MUTE, ModAction.UNMUTE),
}


@transaction.atomic
def impose(
    *,
    actor: User,
    name: str | None,
    username: str,
    kind: Sanction,
    reason: str = "",
    days: int | None = None,
    note: str | None = None,
    message: str = "",
) -> None:
    """For good, unless `days` is given. With no community, a ban is a suspension from the whole site.

    The person is told the reason, and once the `message`, which is Markdown. The note is for the team.
    """
    community, user = _governed(actor, name), require_local(find_user(username))
    reason = checked_reason(reason)
    message = checked(tidy_markdown(message), field="message", limit=10_000)
    private = {} if note is None else {"note": checked(tidy_line(note), field="note", limit=500)}
    if days is not None and days not in DAYS:
        raise ValidationError({"days": _("Give 1 to 3,650 days, or none for good.")})
    if (
        user.is_staff
        or Membership.objects.filter(community=community, user=user, role=Role.MODERATOR).exists()
    ):
        words = _("That cannot be done to site staff, or to one of the community's moderators.")
        raise NotAllowed(words, code="protected")
    whom: dict[str, Any] = {"community": community, "user": user, "kind": kind}
    until = timezone.now() + timedelta(days=days) if days else None
    if (
        (old := restrictions.in_force(kind).filter(**whom).first())
        and _is_repeat(old, reason, until)
        and not message
    ):
        Restriction.objects.filter(pk=old.pk).update(**private)
        return
    terms = {"reason": reason, "note": old.note if old else "", "until": until, "created_at": timezone.now()}
    terms |= private
    restriction = Restriction.objects.update_or_create(terms, **whom)[0]
    JoinRequest.objects.filter(community=community, user=user, declined_at=None).delete()
    user.forget_facts()
    length = ngettext("{count} day", "{count} days", days).format(count=days) if days else _("permanent")
    community_id = community.pk if community else None
    action = ModAction.SUSPEND if not community else LOGGED_AS[kind][0]
    if old and action == ModAction.BAN:
        action = ModAction.CHANGE_BAN  # it is no further ban in their record
    record(actor, community_id, action, user_id=user.pk, details=f"{length}: {reason}" if reason else length)
    # Or a ban's reason would be a way to write to the whole site.
    if community and not _has_written_in(user, community) and not is_within("modmail", actor.pk):
        return
    body = restrictions.terms(restriction)
    send_letter(
        user.pk,
        community_id,
        subject=restrictions.headline(restriction),
        body=f"{body}\n\n{message}".rstrip(),
        html=linebreaks(body, autoescape=True) + render_markdown(message),
        address=community.get_absolute_url() if community else reverse("home"),
        unasked_by=actor if community else None,
    )


@transaction.atomic
def lift(*, actor: User, name: str | None, username: str, kind: Sanction) -> None:
    community, user = _governed(actor, name), find_user(username)
    if restrictions.in_force(kind).filter(community=community, user=user).delete()[0]:
        user.forget_facts()
        if community:
            record(actor, community.pk, LOGGED_AS[kind][1], user_id=user.pk)
            _tell_of_lifting(actor, user, community, kind)
        else:
            record(actor, None, ModAction.UNSUSPEND, user_id=user.pk)


def _tell_of_lifting(actor: User, user: User, community: Community, kind: Sanction) -> None:
    """Or the last that they heard would still be that they are shut out."""
    if not _has_written_in(user, community):
        return
    subject, body = _("Your ban from {community} has been lifted"), _("You can take part there again.")
    if kind == Sanction.MUTE:
        subject, body = (
            _("Your mute in {community} has been lifted"),
            _("You can write to its moderators again."),
        )
    subject, address = subject.format(community=community), community.get_absolute_url()
    send_letter(user.pk, community.pk, subject=subject, body=body, address=address, unasked_by=actor)


def _governed(actor: User, name: str | None) -> Community | None:
    if name is None and not actor.is_staff:
        raise NotAllowed(_("Only site staff can suspend an account."))
    community = None if name is None else find_moderated_community(actor, name, Permission.USERS)
    throttle("moderate", actor.pk)
    return community


def _has_written_in(user: User, community: Community) -> bool:
    return any(model.objects.filter(author=user, community=community).exists() for model in (Post, Comment))


def _is_repeat(old: Restriction, reason: str, until: datetime | None) -> bool:
    """A double click or a retry. The same days, given later, extend it."""
    if old.until and until:
        return old.reason == reason and abs(until - old.until) < timedelta(minutes=5)
    return (old.reason, old.until) == (reason, until)
