from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from communities.models import Community, Membership, TeamInvitation
from core.refusals import NotFound


def invitations(**whose: object) -> QuerySet[TeamInvitation]:
    found = TeamInvitation.objects.filter(**whose)
    return found.select_related("community", "user", "inviter").order_by("pk")


def is_senior(actor: User, own_seat: Membership | None, other_seat: Membership) -> bool:
    return actor.is_staff or (own_seat is not None and own_seat.pk < other_seat.pk)


def find_invitation(user: User, community: Community) -> TeamInvitation:
    if invitation := TeamInvitation.objects.filter(community=community, user=user).first():
        return invitation
    raise NotFound(_("There is no such invitation. It may have been withdrawn."), code="no_invitation")
