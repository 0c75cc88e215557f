"""A person's places in communities, for their export and for when they delete their account."""

from collections.abc import Iterator

from django.db.models import F

from accounts.export import Part
from accounts.models import User
from communities.models import Community, Membership, Mute, Subscription, UserFlair, community_tag
from core.invalidation import invalidate


def export(user: User) -> Iterator[Part]:
    name, since = F("community__name"), F("created_at")
    yield "subscriptions.json", Subscription.objects.filter(user=user).values(name=name, createdAt=since)
    yield "mutes.json", Mute.objects.filter(user=user).values(name=name, createdAt=since)
    yield "roles.json", Membership.objects.filter(user=user).values("role", name=name, createdAt=since)
    yield "flair.json", UserFlair.objects.filter(user=user).values(name=name, text=F("flair__text"))


def erase(user: User) -> None:
    subscribed = Community.objects.filter(subscription__user=user).order_by("pk")
    names = [*subscribed.select_for_update(no_key=True).values_list("name", flat=True)]
    subscribed.update(subscriber_count=F("subscriber_count") - 1)
    names += Membership.objects.filter(user=user).values_list("community__name", flat=True)
    for model in (Subscription, Membership, Mute, UserFlair):
        model.objects.filter(user=user).delete()
    invalidate(*map(community_tag, names))
