from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_local_user, find_user
from communities.log import record
from communities.models import Community, Membership, ModAction, Permission, Role, TeamInvitation
from communities.restrictions import require_unbanned
from communities.roles import announce_role, appoint_moderator, promote_head
from communities.selectors import community_named, find_moderated_community, members, require_unclosed
from communities.standing import load_standing
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from inbox.letters import mark_letters_read, send_letter, withdraw_letters
from moderation.team.selectors import find_invitation, is_senior


@transaction.atomic
def invite(*, actor: User, name: str, username: str, permissions: Collection[str] | None = None) -> None:
    """By default, with the permissions that the inviter has. Inviting again changes them."""
    community, user = _managed(actor, name), find_local_user(username)
    given = _grantable(community, community.permissions if permissions is None else permissions)
    if members(community, Role.MODERATOR).filter(user=user).exists():
        raise ValidationError({"username": ValidationError(_("They are on the team already."), "on_team")})
    if load_standing(user).is_banned_from(community.pk):
        raise ValidationError({"username": _("They are banned or suspended.")})
    if earlier := TeamInvitation.objects.filter(community=community, user=user).first():
        _grantable(community, earlier.permissions)
    throttle("modmail", actor.pk)
    terms = {"inviter": actor, "permissions": given}
    if TeamInvitation.objects.update_or_create(terms, community=community, user=user)[1]:
        subject = _("You are invited to moderate {community}").format(community=community)
        # A letter keeps its words, so a name in it would outlive that account.
        body = _("Open this to see who invites you, and to accept or decline.")
        send_letter(
            user.pk, community.pk, subject=subject, body=body, address=_address(community), unasked_by=actor
        )
    record(actor, community.pk, ModAction.INVITE_MODERATOR, user_id=user.pk, details=", ".join(given))


@transaction.atomic
def appoint(*, actor: User, name: str, username: str) -> None:
    """Staff need no invitation to be accepted."""
    if (seat := appoint_moderator(actor=actor, name=name, username=username)) and seat.user != actor:
        send_letter(
            seat.user_id,
            None,
            subject=_("You are now a moderator of {community}").format(community=seat.community),
            body=_("Open this to see its tools. You can step down under Team."),
            address=reverse("mod:tools", args=[seat.community.name]),
        )


@transaction.atomic
def accept(*, actor: User, name: str) -> None:
    require_unclosed(community := _locked(community_named(name)))
    require_unbanned(actor, community.pk)
    invitation = find_invitation(actor, community)
    if not {Permission.TEAM, *invitation.permissions} <= load_standing(invitation.inviter).permissions_in(
        community.pk
    ):
        raise NotAllowed(_("Whoever invited you can no longer give this. Ask for a new invitation."))
    invitation.delete()
    terms = {"withheld": _all_but(invitation.permissions)}
    Membership.objects.get_or_create(terms, community=community, user=actor, role=Role.MODERATOR)
    promote_head(community)
    announce_role(actor, community, actor, ModAction.ADD_MODERATOR, ", ".join(invitation.permissions))
    mark_letters_read(actor, _address(community))


@transaction.atomic
def end_invitation(*, actor: User, name: str, username: str) -> None:
    """Decline one's own, or withdraw another's."""
    user = find_user(username)
    community = community_named(name) if user == actor else _managed(actor, name)
    if TeamInvitation.objects.filter(community=community, user=user).delete()[0]:
        withdraw_letters(user.pk, _address(community))
        record(actor, community.pk, ModAction.END_INVITATION, user_id=user.pk)


@transaction.atomic
def set_permissions(*, actor: User, name: str, username: str, permissions: Collection[str]) -> None:
    community = _managed(actor, name)
    seat = _junior(actor, community, username)
    # What the actor lacks they can neither give nor take.
    _grantable(community, set(permissions) ^ set(seat.permissions))
    if (withheld := _all_but(permissions)) and seat == members(community, Role.MODERATOR).first():
        raise NotAllowed(_("The most senior moderator has every permission."))
    if withheld != seat.withheld:
        seat.withheld = withheld
        seat.save(update_fields=["withheld"])
        announce_role(actor, community, seat.user, ModAction.SET_PERMISSIONS, ", ".join(seat.permissions))


@transaction.atomic
def dismiss(*, actor: User, name: str, username: str, abandon: bool = False) -> None:
    """Remove a junior moderator, or leave. The last one has to say that they `abandon` the community."""
    if find_user(username) == actor:
        team = members(community := _locked(community_named(name)), Role.MODERATOR)
        seat = _seat(community, username)
        if team.count() == 1 and not abandon:
            message = _(
                "You are the last moderator of {community}. Invite another, or confirm that you abandon it."
            )
            raise NotAllowed(message.format(community=community))
    else:
        seat = _junior(actor, community := _managed(actor, name), username)
    seat.delete()
    promote_head(community)
    announce_role(actor, community, seat.user, ModAction.REMOVE_MODERATOR)


def _managed(actor: User, name: str) -> Community:
    community = find_moderated_community(actor, name, Permission.TEAM)
    throttle("moderate", actor.pk)
    return _locked(community)


def _locked(community: Community) -> Community:
    """Changes to a team take turns, or its last two members could leave at once."""
    Community.objects.select_for_update(no_key=True).values("pk").get(pk=community.pk)
    return community


def _seat(community: Community, username: str) -> Membership:
    if seat := members(community, Role.MODERATOR).filter(user=find_user(username)).first():
        return seat
    raise NotFound(_("They do not moderate {community}.").format(community=community))


def _junior(actor: User, community: Community, username: str) -> Membership:
    seat = _seat(community, username)
    if not is_senior(actor, members(community, Role.MODERATOR).filter(user=actor).first(), seat):
        raise NotAllowed(_("You can change only moderators who joined the team after you."))
    return seat


def _grantable(community: Community, permissions: Collection[str]) -> list[str]:
    if beyond := set(permissions) - community.permissions:
        message = _("You cannot give or take a permission that you lack: {names}.")
        raise NotAllowed(message.format(names=", ".join(sorted(beyond))))
    return [name for name in Permission.values if name in permissions]


def _all_but(permissions: Collection[str]) -> list[str]:
    return [name for name in Permission.values if name not in permissions]


def _address(community: Community) -> str:
    return reverse("team-invitation", args=[community.name])
