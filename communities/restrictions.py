"""What a ban, a suspension or a mute refuses, in words that say why and for how long."""

from django.db.models import F, Q, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from communities.models import IN_FORCE, Restriction, Sanction
from communities.standing import WHOLE_SITE, standing_of
from core.refusals import NotAllowed


def in_force(kind: Sanction) -> QuerySet[Restriction]:
    return Restriction.objects.filter(IN_FORCE, kind=kind).select_related("community", "user")


def ban_on(viewer: Viewer, community_id: int = WHOLE_SITE) -> Restriction | None:
    """A suspension comes before a ban. It costs a query only if there is one."""
    if not standing_of(viewer).is_banned_from(community_id):
        return None
    bans = in_force(Sanction.BAN).filter(Q(community=None) | Q(community=community_id), user=viewer.pk or 0)
    return bans.order_by(F("community").asc(nulls_first=True)).first()


def explained_ban(viewer: Viewer, community_id: int = WHOLE_SITE) -> str:
    return explained(ban) if (ban := ban_on(viewer, community_id)) else ""


def require_unbanned(actor: User, community_id: int = WHOLE_SITE) -> None:
    if words := explained_ban(actor, community_id):
        raise NotAllowed(words, code="banned")


def require_unmuted(actor: User, community_id: int) -> None:
    if mute := in_force(Sanction.MUTE).filter(user=actor, community=community_id).first():
        raise NotAllowed(explained(mute), code="muted")


def muted_by(user: User) -> QuerySet[Restriction, str]:
    """The names of the communities whose moderators they cannot write to."""
    return in_force(Sanction.MUTE).filter(user=user).values_list("community__name", flat=True)


def headline(restriction: Restriction) -> str:
    if not restriction.community:
        return _("Your account is suspended")
    if restriction.kind == Sanction.BAN:
        return _("You are banned from {community}").format(community=restriction.community)
    return _("You cannot write to the moderators of {community}").format(community=restriction.community)


def terms(restriction: Restriction) -> str:
    end = _("This is permanent.")
    if restriction.until:
        end = _("This ends on {time} UTC.").format(time=date_format(restriction.until, "j F Y, H:i"))
    if restriction.kind == Sanction.MUTE:
        end = f"{_('That covers modmail, reports and requests to join.')} {end}"
    return (
        f"{end} {_('The reason: {reason}').format(reason=restriction.reason)}" if restriction.reason else end
    )


def explained(restriction: Restriction) -> str:
    return f"{headline(restriction)}. {terms(restriction)}"
