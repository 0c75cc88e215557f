"""What a reader follows, and what they mute."""

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.models import User
from communities.events import CommunityChanged
from communities.models import Community, Mute, Subscription, community_tag
from communities.selectors import community_named, find_community
from core.caches.invalidation import expire
from core.events import publish
from core.ratelimits import throttle
from core.refusals import NotAllowed

MAX_MUTES = 1000


@transaction.atomic
def subscribe(*, actor: User, name: str) -> None:
    community = find_community(actor, name)
    throttle("edit", actor.pk)
    if Subscription.objects.get_or_create(community=community, user=actor)[1]:
        _count_subscriber(actor, name, 1)


@transaction.atomic
def unsubscribe(*, actor: User, name: str) -> None:
    throttle("edit", actor.pk)
    # Someone who has lost access to a private community can still leave it.
    if Subscription.objects.filter(user=actor, community__name__iexact=name).delete()[0]:
        _count_subscriber(actor, name, -1)
    else:
        find_community(actor, name)


@transaction.atomic
def set_muted(*, actor: User, name: str, muted: bool) -> None:
    """A muted community is left out of home, popular and all. Its own pages stay as they are."""
    community, mutes = (
        find_community(actor, name) if muted else community_named(name),
        Mute.objects.filter(user=actor),
    )
    throttle("edit", actor.pk)
    if not muted:
        mutes.filter(community=community).delete()
    elif mutes.get_or_create(user=actor, community=community)[1] and mutes.count() > MAX_MUTES:
        raise NotAllowed(_("You can mute up to {most:,} communities.").format(most=MAX_MUTES))
    actor.forget_facts()


def _count_subscriber(user: User, name: str, change: int) -> None:
    Community.objects.filter(name__iexact=name).update(subscriber_count=F("subscriber_count") + change)
    publish(CommunityChanged(community_named(name).pk))
    user.forget_facts()
    expire(community_tag(name))
