"""Asking to be approved, in a private or restricted community."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from communities.log import record
from communities.models import Access, Community, JoinRequest, ModAction, Permission
from communities.restrictions import require_unbanned, require_unmuted
from communities.roles import approve_user
from communities.selectors import community_named, find_moderated_community, require_unclosed
from communities.standing import standing_of
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from core.text import checked, tidy_line
from inbox.letters import send_letter

PAUSE_AFTER_DECLINING = timedelta(days=30)


def waiting_requests() -> QuerySet[JoinRequest]:
    return JoinRequest.objects.filter(declined_at=None).select_related("user")


def community_to_join(actor: User, name: str) -> Community:
    require_unclosed(community := community_named(name))
    require_unbanned(actor, community.pk)
    require_unmuted(actor, community.pk)
    if community.access == Access.PUBLIC or standing_of(actor).is_let_into(community.pk):
        raise NotAllowed(_("You can read and post in {community} already.").format(community=community))
    lately = timezone.now() - PAUSE_AFTER_DECLINING
    if JoinRequest.objects.filter(community=community, user=actor, declined_at__gt=lately).exists():
        raise NotAllowed(
            _("The moderators have declined your request. You can ask again 30 days after that.")
        )
    return community


@transaction.atomic
def ask_to_join(*, actor: User, name: str, message: str = "") -> None:
    """Asking again changes the message."""
    whose = {"community": community_to_join(actor, name), "user": actor}
    message = checked(tidy_line(message), field="message", limit=500)
    throttle("modmail", actor.pk)
    JoinRequest.objects.update_or_create({"message": message, "declined_at": None}, None, **whose)


@transaction.atomic
def answer_request(*, actor: User, name: str, username: str, approve: bool) -> None:
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    if not waiting_requests().filter(community=community, user=user).update(declined_at=timezone.now()):
        raise NotFound(_("They have no request that is waiting."))
    if approve:
        approve_user(actor=actor, name=name, username=username)
        subject, body = _("You are now an approved user of {community}"), _("You can read and post there.")
    else:
        throttle("moderate", actor.pk)
        record(actor, community.pk, ModAction.DECLINE_REQUEST, user_id=user.pk)
        subject, body = _("Your request to join {community} was declined"), _("You can ask again in 30 days.")
    subject = subject.format(community=community)
    send_letter(user.pk, community.pk, subject=subject, body=body, address=community.get_absolute_url())
