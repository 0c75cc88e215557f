"""Giving and taking a role in a community. `moderation.team` has the invitations."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user, require_local
from communities.log import record
from communities.models import Community, JoinRequest, Membership, ModAction, Permission, Role, community_tag
from communities.selectors import find_community, find_moderated_community, members
from core.caches.invalidation import invalidate
from core.ratelimits import throttle
from core.refusals import NotAllowed


@transaction.atomic
def approve_user(*, actor: User, name: str, username: str) -> None:
    """That settles their request to join too."""
    community = find_moderated_community(actor, name, Permission.USERS)
    JoinRequest.objects.filter(community=community, user=find_user(username)).delete()
    _grant(actor, community, username, Role.APPROVED, ModAction.APPROVE_USER)


@transaction.atomic
def unapprove_user(*, actor: User, name: str, username: str) -> None:
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    throttle("moderate", actor.pk)
    if Membership.objects.filter(community=community, user=user, role=Role.APPROVED).delete()[0]:
        announce_role(actor, community, user, ModAction.UNAPPROVE_USER)


@transaction.atomic
def appoint_moderator(*, actor: User, name: str, username: str) -> Membership | None:
    """Their seat, if it is new."""
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can appoint a moderator without an invitation."))
    return _grant(actor, find_community(actor, name), username, Role.MODERATOR, ModAction.ADD_MODERATOR)


def promote_head(community: Community) -> None:
    """The most senior moderator has every permission, so that no team can lock itself out."""
    if (head := members(community, Role.MODERATOR).first()) and head.withheld:
        head.withheld = []
        head.save(update_fields=["withheld"])
        head.user.forget_facts()


def announce_role(
    actor: User, community: Community, user: User, action: ModAction, details: str = ""
) -> None:
    record(actor, community.pk, action, user_id=user.pk, details=details)
    user.forget_facts()
    invalidate(community_tag(community.name))


def _grant(
    actor: User, community: Community, username: str, role: Role, action: ModAction
) -> Membership | None:
    user = require_local(find_user(username))
    throttle("moderate", actor.pk)
    membership, is_new = Membership.objects.get_or_create(community=community, user=user, role=role)
    if not is_new:
        return None
    announce_role(actor, community, user, action)
    return membership
