"""Which communities a listing draws on."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Upper
from django.utils.translation import gettext as _

from accounts.models import Viewer
from communities.models import SITE_LISTINGS, Community, Flair, FlairKind, FlairTemplate
from communities.selectors import find_community, readable_among, readable_communities
from communities.standing import IN_OPEN_COMMUNITY, Standing, standing_of
from core.refusals import NotFound
from core.text import tidy_line
from listings.unwanted import Unwanted


@dataclass(frozen=True)
class Scope:
    kind: Literal["community", "several", "home", "all", "popular"]
    name: str
    key: str  # the same for two scopes only if they hold the same communities
    community_ids: frozenset[int] | None = None  # None for every community that is open to read
    community: Community | None = None
    flair: Flair | None = None
    pinned: tuple[int, ...] = ()  # they lead the listing, and so are not in it
    unwanted: Unwanted | None = None  # with it, the listing is one reader's alone

    @property
    def is_named(self) -> bool:
        return self.kind in {"community", "several"}

    @property
    def shows_nsfw(self) -> bool:
        return self.kind != "popular" and not (self.unwanted and self.unwanted.standing.hides_nsfw)

    @property
    def within(self) -> Q:
        """A filter for posts or comments, by their community alone."""
        return Q(IN_OPEN_COMMUNITY) if self.community_ids is None else Q(community__in=self.community_ids)

    @property
    def holds(self) -> Q:
        """A filter for posts."""
        within = self.within
        if self.flair:
            within &= Q(flair=self.flair.id)
        if self.pinned:
            within &= ~Q(pk__in=self.pinned)
        if self.unwanted:
            within &= self.unwanted.the_rest
        return within if self.shows_nsfw else within & Q(nsfw=False)

    def unwanted_by(self, standing: Standing) -> Unwanted:
        """A community that the reader has named is not muted."""
        return Unwanted(standing, frozenset() if self.is_named else standing.muted)


def feed_scope(viewer: Viewer) -> Scope:
    if not viewer.is_authenticated:
        return named_scope(viewer, "popular")
    standing = standing_of(viewer)
    ids = readable_among(standing.subscribed, standing)
    return Scope("home", "home", f"home {standing.user_id} {hash(ids)}", ids)


def moderated_scope(viewer: Viewer) -> Scope:
    ids = standing_of(viewer).moderated
    return Scope("several", "mod", f"mod {sorted(ids)}", ids)


def named_scope(viewer: Viewer, name: str, *, flair: str = "") -> Scope:
    """What follows `/r/`: a community, `a+b`, `all` or `popular`. `flair` is an id or a text."""
    if name.lower() in SITE_LISTINGS:
        # The same for everyone, so a member's private communities are left out.
        kind: Literal["all", "popular"] = "all" if name.lower() == "all" else "popular"
        return Scope(kind, kind, kind)
    if "+" not in name:
        community = find_community(viewer, name)
        chosen = _flair(community, tidy_line(flair).casefold())
        key = f"{community.pk} {chosen.id if chosen else ''}"
        return Scope("community", community.name, key, frozenset([community.pk]), community, chosen)
    named = readable_communities(viewer).alias(key=Upper("name")).filter(key__in=name.upper().split("+"))
    if not (found := dict(named.order_by("key").values_list("pk", "name"))):
        raise NotFound(_("There are no communities with those names."), code="no_community")
    return Scope("several", "+".join(found.values()), "+".join(map(str, found)), frozenset(found))


def _flair(community: Community, named: str) -> Flair | None:
    if not named:
        return None
    for flair in community.about.flair_of(FlairKind.POST):
        if named in {flair.id, flair.text.casefold()}:
            return flair
    # What AutoModerator gave in words of its own is on no list.
    with suppress(ValueError, FlairTemplate.DoesNotExist):
        given = community.flair_templates.get(pk=UUID(named), kind=FlairKind.POST)
        return Flair(str(given.pk), given.text, given.colour)
    raise NotFound(_("There is no such flair."))
