"""Staff close a community: nobody else can read it, and nothing in it is lost."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User, user_tag
from communities.log import record
from communities.models import Access, Community, Membership, ModAction, Role
from communities.selectors import community_named
from communities.services import announce_access
from core.caches.invalidation import invalidate
from core.refusals import NotAllowed
from inbox.letters import send_letter
from moderation.services import checked_reason


@transaction.atomic
def set_closed(*, actor: User, name: str, closed: bool, reason: str = "") -> None:
    """Everyone who comes to it is shown the reason."""
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can close or reopen a community."))
    community = Community.objects.select_for_update(no_key=True).get(pk=community_named(name).pk)
    reason = checked_reason(reason)
    if closed == (community.access == Access.CLOSED):
        return
    if closed:
        community.former_access, community.access = community.access, Access.CLOSED
        action, subject = ModAction.CLOSE_COMMUNITY, _("The site's staff have closed {community}")
    else:
        community.access, community.former_access = community.former_access, ""
        action, subject = ModAction.REOPEN_COMMUNITY, _("The site's staff have reopened {community}")
    community.closed_because = reason if closed else ""
    community.save(update_fields=["access", "former_access", "closed_because"])
    announce_access(community)
    record(actor, community.pk, action, details=reason)
    roles = Membership.objects.filter(community=community).values_list("user", "role")
    invalidate(*(user_tag(user_id) for user_id, _role in roles))
    for user_id, role in roles:
        if role == Role.MODERATOR:
            words = subject.format(community=community)
            send_letter(user_id, None, subject=words, body=reason, address=community.get_absolute_url())
