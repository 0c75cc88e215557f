"""A writer moderates their own profile community, but is not the judge of what they publish there."""

from django.utils.translation import gettext as _

from accounts.models import User
from comments.things.selectors import Thing
from communities.models import Community
from core.refusals import NotAllowed
from moderation.cases import case_of
from posts.content import Status


def is_owners(thing: Thing, community: Community) -> bool:
    return community.profile_of_id is not None and thing.author_id == community.profile_of_id


def require_staff_for_complaints(
    thing: Thing, actor: User, community: Community, *, ahead: bool = False
) -> None:
    """Before an act that would close its reports and findings, or with `ahead` the ones to come."""
    if not community.profile_of_id or actor.is_staff:
        return
    case, is_own = case_of(thing), is_owners(thing, community)
    if is_own and (ahead or (case and case.flags.filter(is_open=True).exists())):
        raise NotAllowed(_("On a profile, only the site's staff can settle complaints about its owner."))
    if thing.status == Status.REMOVED and case:
        if case.is_decided_by_staff:
            raise NotAllowed(_("The site's staff removed this, so only they can change that."))
        # The screens record nothing against what is removed.
        if is_own and thing.edited_at and case.decided_at and thing.edited_at > case.decided_at:
            raise NotAllowed(
                _("This was changed after its removal, so only the site's staff can restore it.")
            )


def confirm_removal(thing: Thing, actor: User, community: Community) -> None:
    """Staff remove what is already removed, so that the owner cannot bring it back."""
    if (
        community.profile_of_id
        and actor.is_staff
        and thing.status == Status.REMOVED
        and (case := case_of(thing))
    ):
        case.decided_by, case.is_automatic = actor, False
        case.save(update_fields=["decided_by", "is_automatic"])
