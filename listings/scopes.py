"""Which communities a listing draws on."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import Q
from django.db.models.functions import Upper

from accounts.models import Viewer
from communities.models import SITE_LISTINGS, Community
from communities.selectors import find_community, readable_among, readable_communities
from communities.standing import IN_OPEN_COMMUNITY, standing_of
from core.refusals import NotFound


@dataclass(frozen=True)
class Scope:
    kind: Literal["community", "several", "home", "all", "popular"]
    name: str
    key: str  # the same for two scopes only if they hold the same communities
    community_ids: frozenset[int] | None = None  # None for every community that is open to read
    community: Community | None = None

    @property
    def shows_nsfw(self) -> bool:
        return self.kind != "popular"

    @property
    def holds(self) -> Q:
        """A filter for posts."""
        ids = self.community_ids
        within = Q(IN_OPEN_COMMUNITY) if ids is None else Q(community__in=ids)
        return within if self.shows_nsfw else within & Q(nsfw=False)


def feed_scope(viewer: Viewer) -> Scope:
    if not viewer.is_authenticated:
        return named_scope(viewer, "popular")
    standing = standing_of(viewer)
    ids = readable_among(standing.subscribed, standing)
    return Scope("home", "home", f"home {standing.user_id} {hash(ids)}", ids)


def named_scope(viewer: Viewer, name: str) -> Scope:
    """What follows `/r/`: a community, `a+b`, `all` or `popular`."""
    if name.lower() in SITE_LISTINGS:
        # The same for everyone, so a member's private communities are left out.
        kind: Literal["all", "popular"] = "all" if name.lower() == "all" else "popular"
        return Scope(kind, kind, kind)
    if "+" not in name:
        community = find_community(viewer, name)
        return Scope("community", community.name, str(community.pk), frozenset([community.pk]), community)
    named = readable_communities(viewer).alias(key=Upper("name")).filter(key__in=name.upper().split("+"))
    if not (found := dict(named.order_by("key").values_list("pk", "name"))):
        raise NotFound("There are no communities with those names.")
    return Scope("several", "+".join(found.values()), "+".join(map(str, found)), frozenset(found))
