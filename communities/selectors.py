"""Who may read and who moderates a community. Every rule about its content builds on these."""

from typing import Any

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet

from accounts.models import User, Viewer
from communities.models import Access, Community, Membership, Role, Subscription
from core.cursors import Order, Page
from core.refusals import NotAllowed, NotFound

OPEN_TO_READ = (Access.PUBLIC, Access.RESTRICTED)
BY_SIZE = Order("subscriber_count", int)
EVERY_ROW = Q(pk__isnull=False)
NO_ROW = Q(pk__in=[])


def readable_by(viewer: Viewer, via: str = "") -> Q:
    """A filter for communities, or with `via="community__"` for the things in them."""
    if viewer.is_staff:
        return EVERY_ROW
    readable = Q(**{f"{via}access__in": OPEN_TO_READ})
    if isinstance(viewer, User):
        readable |= Q(**{f"{via}pk__in": Membership.objects.filter(user=viewer).values("community")})
    return readable


def moderated_by(viewer: Viewer, via: str = "") -> Q:
    if not isinstance(viewer, User):
        return NO_ROW
    if viewer.is_staff:
        return EVERY_ROW
    return Q(
        **{f"{via}pk__in": Membership.objects.filter(user=viewer, role=Role.MODERATOR).values("community")}
    )


def as_flag(condition: Q) -> ExpressionWrapper[Q]:
    return ExpressionWrapper(condition, BooleanField())


def readable_communities(viewer: Viewer) -> QuerySet[Community]:
    return Community.objects.filter(readable_by(viewer))


def moderated_communities(viewer: Viewer) -> QuerySet[Community]:
    return Community.objects.filter(moderated_by(viewer))


def subscribed_communities(viewer: Viewer) -> QuerySet[Community]:
    return readable_communities(viewer).filter(subscription__user=viewer.pk or 0)


def with_standing(communities: QuerySet[Community], viewer: Viewer) -> QuerySet[Community]:
    if not isinstance(viewer, User):
        return communities
    here = {"user": viewer, "community": OuterRef("pk")}
    standing: dict[str, Any] = {
        "is_subscribed": Exists(Subscription.objects.filter(**here)),
        "is_approved": Exists(Membership.objects.filter(role=Role.APPROVED, **here)),
        "is_moderated": as_flag(moderated_by(viewer)),
    }
    return communities.annotate(**standing)


def find_community(viewer: Viewer, name: str) -> Community:
    if community := with_standing(readable_communities(viewer), viewer).filter(name__iexact=name).first():
        return community
    if private := Community.objects.filter(name__iexact=name).first():
        # Its name is no secret, so that people can ask to join.
        raise NotAllowed(
            f"{private} is private: only users approved by its moderators can see it.", name=private.name
        )
    raise NotFound("There is no community with that name.")


def find_moderated_community(viewer: Viewer, name: str) -> Community:
    community = find_community(viewer, name)
    if not community.is_moderated:
        raise NotAllowed(f"Only the moderators of {community} can do that.")
    return community


def directory(viewer: Viewer, *, subscribed: bool = False, after: str | None, limit: int) -> Page[Community]:
    communities = subscribed_communities(viewer) if subscribed else readable_communities(viewer)
    return BY_SIZE.page(
        with_standing(communities, viewer).prefetch_related("rules"), after=after, limit=limit
    )


def members(community: Community, role: Role) -> QuerySet[Membership]:
    return Membership.objects.filter(community=community, role=role).select_related("user").order_by("pk")


def moderator_names(community: Community) -> list[str]:
    return list(members(community, Role.MODERATOR).values_list("user__username", flat=True))


def places_to_post(viewer: Viewer) -> list[Community]:
    """The viewer's subscriptions first, then the largest of the rest."""
    readable = with_standing(readable_communities(viewer), viewer)
    likeliest = readable.order_by(F("is_subscribed").desc(), "-subscriber_count")[:100]
    return [community for community in likeliest if community.accepts_posts_from_viewer]
