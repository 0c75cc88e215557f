"""A person's places in communities, for their export and for when they delete their account."""

from collections.abc import Iterator

from django.db.models import F

from accounts.export import Part
from accounts.models import User
from communities.events import CommunityChanged
from communities.models import (
    Community,
    FlairTemplate,
    JoinRequest,
    Membership,
    Mute,
    Restriction,
    Subscription,
    TeamInvitation,
    UserFlair,
    community_tag,
)
from communities.roles import promote_head
from core.caches.invalidation import invalidate
from core.events import publish


def export(user: User) -> Iterator[Part]:
    name, since = F("community__name"), F("created_at")
    yield "subscriptions.json", Subscription.objects.filter(user=user).values(name=name, createdAt=since)
    yield "mutes.json", Mute.objects.filter(user=user).values(name=name, createdAt=since)
    yield "roles.json", Membership.objects.filter(user=user).values("role", name=name, createdAt=since)
    yield "flair.json", UserFlair.objects.filter(user=user).values(name=name, text=F("flair__text"))
    yield (
        "requests-to-join.json",
        JoinRequest.objects.filter(user=user).values("message", name=name, createdAt=since),
    )
    yield "bans.json", Restriction.objects.filter(user=user).values("kind", "reason", "until", name=name)


def erase(user: User) -> None:
    subscribed = Community.objects.filter(subscription__user=user).order_by("pk")
    names = dict(subscribed.select_for_update(no_key=True).values_list("pk", "name"))
    subscribed.update(subscriber_count=F("subscriber_count") - 1)
    for pk in names:
        publish(CommunityChanged(pk))
    joined = list(Community.objects.filter(membership__user=user))
    _erase_flair(user)
    for model in (Subscription, Membership, Mute, JoinRequest, TeamInvitation, Restriction):
        model.objects.filter(user=user).delete()
    TeamInvitation.objects.filter(inviter=user).delete()
    for community in joined:
        promote_head(community)
    invalidate(*map(community_tag, [*names.values(), *(community.name for community in joined)]))


def _erase_flair(user: User) -> None:
    """Words that are on no list, and that only they wore, can say who they are."""
    worn = UserFlair.objects.filter(user=user)
    theirs = FlairTemplate.objects.filter(pk__in=worn.values("flair"), listed=False)
    locked = list(theirs.order_by("pk").select_for_update().values_list("pk", flat=True))
    worn.delete()
    shared = UserFlair.objects.filter(flair__in=locked).values("flair")
    FlairTemplate.objects.filter(pk__in=locked).exclude(pk__in=shared).delete()
