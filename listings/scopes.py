"""Which communities a listing draws on."""

from dataclasses import dataclass
from typing import Literal

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.db.models.functions import Upper

from accounts.models import Viewer
from communities.models import SITE_LISTINGS, Community
from communities.selectors import find_community, readable_communities, subscribed_communities
from core.refusals import NotFound


@dataclass(frozen=True)
class Scope:
    kind: Literal["community", "several", "home", "all", "popular"]
    name: str
    communities: QuerySet[Community]
    community: Community | None = None

    @property
    def shows_nsfw(self) -> bool:
        return self.kind != "popular"


def feed_scope(viewer: Viewer) -> Scope:
    if viewer.is_authenticated:
        return Scope("home", "home", subscribed_communities(viewer))
    return named_scope(viewer, "popular")


def named_scope(viewer: Viewer, name: str) -> Scope:
    """What follows `/r/`: a community, `a+b`, `all` or `popular`."""
    if name.lower() in SITE_LISTINGS:
        # The same for everyone, so a member's private communities are left out.
        kind: Literal["all", "popular"] = "all" if name.lower() == "all" else "popular"
        return Scope(kind, kind, readable_communities(AnonymousUser()))
    if "+" not in name:
        community = find_community(viewer, name)
        return Scope("community", community.name, Community.objects.filter(pk=community.pk), community)
    named = readable_communities(viewer).alias(key=Upper("name")).filter(key__in=name.upper().split("+"))
    if not (names := list(named.order_by("key").values_list("name", flat=True))):
        raise NotFound("There are no communities with those names.")
    return Scope("several", "+".join(names), named)
