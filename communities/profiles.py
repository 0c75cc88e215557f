"""A person's own community, which holds the articles that they publish nowhere else."""

from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.events import CommunityChanged
from communities.models import Access, Community, Membership, Role, community_tag
from core.caches.invalidation import invalidate
from core.events import publish
from core.postgres import sql
from core.refusals import LoginRequired

PROFILE_PREFIX = "u_"  # as on Reddit


@transaction.atomic
def profile_community_name(user: User) -> str:
    """It is made when it is first needed. Anyone can read and comment there, and only they can post."""
    _take_turn(user)
    if community := Community.objects.filter(profile_of=user).first():
        return community.name
    if not User.objects.filter(pk=user.pk, is_active=True).exists():
        raise LoginRequired(_("This account has been closed."))
    # An imported profile may have the name, and be somebody else's. No username holds a dot.
    names = (f"{PROFILE_PREFIX}{user.username}{f'.{number}' if number > 1 else ''}" for number in count(1))
    community = Community.objects.create(
        name=next(name for name in names if not Community.objects.filter(name__iexact=name).exists()),
        title=_("Articles by {name}").format(name=user.username),
        access=Access.RESTRICTED,
        profile_of=user,
    )
    # Approved too, so that they can still publish if they step down.
    for role in (Role.MODERATOR, Role.APPROVED):
        Membership.objects.create(community=community, user=user, role=role)
    publish(CommunityChanged(community.pk))
    user.forget_facts()
    return community.name


def disown_profile(user: User) -> tuple[Community, str] | None:
    """A deleted account's name must not live on in its community's. The community, and what it was called."""
    _take_turn(user)
    if not (community := Community.objects.filter(profile_of=user).select_for_update(no_key=True).first()):
        return None
    invalidate(community_tag(old_name := community.name))
    community.name = f"{PROFILE_PREFIX}deleted.{community.pk}"
    community.title = community.summary = community.description = community.description_html = ""
    community.save()
    publish(CommunityChanged(community.pk))
    return community, old_name


def _take_turn(user: User) -> None:
    sql.lock(f"profile community {user.pk}")
