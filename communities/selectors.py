import re
from collections.abc import Iterable
from functools import partial

from django.db.models import Case, Exists, OuterRef, QuerySet, When
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from communities.models import (
    ACCESS_TAG,
    IS_CLOSED,
    About,
    Access,
    Community,
    Flair,
    Membership,
    Mute,
    Permission,
    Role,
    ShownRule,
    community_tag,
)
from communities.restrictions import explained_ban
from communities.standing import SIDEBAR_LENGTH, VISITOR, Standing, standing_of
from core.caches.caching import Cache
from core.cursors import Order, Page
from core.postgres import sql
from core.postgres.lookups import Lookup
from core.refusals import NotAllowed, NotFound
from core.text import tidy_line

BY_SIZE = Order("subscriber_count", int)
COMMUNITIES: Cache[Community] = Cache("community", seconds=60)
CLOSED: Cache[frozenset[int]] = Cache("closed communities", seconds=60, shared=True)
LARGEST: Cache[list[Community]] = Cache("largest communities", seconds=2, shared=True)

COMMUNITY_ROWS = Lookup(Community.objects.all, key="upper(name)")
ABOUT = f"""
    SELECT ARRAY(
        SELECT ARRAY[title, description_html, kind, violation] FROM communities_rule
        WHERE community_id = %(community)s ORDER BY position
    ), ARRAY(
        SELECT (SELECT username FROM accounts_user WHERE id = user_id) FROM communities_membership
        WHERE community_id = %(community)s AND role = '{Role.MODERATOR}' ORDER BY id
    ), ARRAY(
        SELECT ARRAY[
            id::text, text, colour, kind, moderators_only::text, css_class, reddit_id::text, editable::text
        ]
        FROM communities_flairtemplate WHERE community_id = %(community)s AND listed ORDER BY created_at
    )
"""


def readable_communities(viewer: Viewer) -> QuerySet[Community]:
    return Community.objects.filter(standing_of(viewer).readable())


def moderated_communities(viewer: Viewer) -> QuerySet[Community]:
    return Community.objects.filter(standing_of(viewer).moderatable())


def moderated_by(user: User, viewer: Viewer) -> QuerySet[Community]:
    return readable_communities(viewer).filter(membership__user=user, membership__role=Role.MODERATOR)


def closed_communities() -> frozenset[int]:
    def load() -> frozenset[int]:
        return frozenset(Community.objects.filter(IS_CLOSED).values_list("pk", flat=True))

    return CLOSED.get("", load, tag=ACCESS_TAG)


def readable_among(ids: Iterable[int], standing: Standing) -> frozenset[int]:
    wanted = frozenset(ids)
    return wanted - {pk for pk in wanted & closed_communities() if not standing.is_let_into(pk)}


def bare_community_name(typed: str) -> str:
    return re.sub("(?i)^/?r/|/$", "", tidy_line(typed))


def community_named(name: str) -> Community:
    """Whoever may read it: the caller has to check that."""
    return COMMUNITIES.get(name.lower(), partial(_load, name), tag=community_tag(name))


def find_community(viewer: Viewer, name: str) -> Community:
    community, standing = community_named(name), standing_of(viewer)
    if not standing.can_read(community):
        require_unclosed(community)
        # Its name is no secret, so that people can ask to join.
        message = _("{community} is private: only users approved by its moderators can see it.")
        raise NotAllowed(message.format(community=community), code="private", name=community.name)
    return with_standing(community, standing)


def require_unclosed(community: Community) -> None:
    if community.access == Access.CLOSED:
        message = _("{community} has been closed by the site's staff. {reason}")
        raise NotAllowed(message.format(community=community, reason=community.closed_because).strip())


def find_moderated_community(viewer: Viewer, name: str, permission: Permission | None = None) -> Community:
    community = find_community(viewer, name)
    if not community.is_moderated:
        raise NotAllowed(_("Only the moderators of {community} can do that.").format(community=community))
    if permission:
        require_permission(viewer, permission, community.pk)
    return community


def require_permission(viewer: Viewer, permission: Permission, community_id: int) -> None:
    if not (standing := standing_of(viewer)).moderates(community_id):
        raise NotAllowed(_("Only this community's moderators can do that."))
    if not standing.may(permission, community_id):
        message = _("That needs the “{name}” permission, which a senior moderator can give you.")
        raise NotAllowed(message.format(name=permission.value))


def with_standing(community: Community, standing: Standing) -> Community:
    community.is_subscribed = community.pk in standing.subscribed
    community.is_muted = community.pk in standing.muted
    community.is_approved = community.pk in standing.approved
    community.is_moderated = standing.moderates(community.pk)
    community.is_banned = standing.is_banned_from(community.pk)
    community.permissions = standing.permissions_in(community.pk)
    return community


def directory(viewer: Viewer, *, subscribed: bool = False, after: str | None, limit: int) -> Page[Community]:
    communities, standing = readable_communities(viewer).prefetch_related("rules"), standing_of(viewer)
    if subscribed:
        communities = communities.filter(pk__in=standing.subscribed)
    else:
        communities = communities.filter(profile_of=None)
    page = BY_SIZE.page(communities, after=after, limit=limit)
    return Page([with_standing(community, standing) for community in page.items], page.after)


def largest_communities() -> list[Community]:
    """Of those that are open to read."""

    def load() -> list[Community]:
        communities = Community.objects.filter(VISITOR.readable(), profile_of=None)
        return list(BY_SIZE.after(communities.only("name", "subscriber_count"), None)[:SIDEBAR_LENGTH])

    return LARGEST.get("", load, tag=ACCESS_TAG)


def members(community: Community, role: Role) -> QuerySet[Membership]:
    return Membership.objects.filter(community=community, role=role).select_related("user").order_by("pk")


def moderated_alone(user: User) -> QuerySet[Community]:
    others = Membership.objects.filter(role=Role.MODERATOR, community=OuterRef("pk")).exclude(user=user)
    return Community.objects.filter(~Exists(others), membership__user=user, membership__role=Role.MODERATOR)


def template_context(request: HttpRequest) -> dict[str, object]:
    # The functions, since few pages call them.
    return {"moderated_alone": moderated_alone, "explained_ban": explained_ban}


def mutes_of(user: User) -> QuerySet[Mute]:
    return Mute.objects.filter(user=user).select_related("community").order_by("-pk")


def places_to_post(viewer: Viewer) -> list[Community]:
    """The viewer's subscriptions first, then the largest of the rest."""
    standing = standing_of(viewer)
    subscribed_first = Case(When(pk__in=standing.subscribed, then=0), default=1)
    likeliest = readable_communities(viewer).order_by(subscribed_first, "-subscriber_count")[:100]
    return [one for one in likeliest if with_standing(one, standing).accepts_posts_from_viewer]


def _load(name: str) -> Community:
    if not (community := COMMUNITY_ROWS.one(name.upper())):
        raise NotFound(_("There is no community with that name."), code="no_community")
    [(rules, moderators, flair)] = sql.prepared_read(ABOUT, {"community": community.pk})
    community.about = About(
        tuple(map(ShownRule._make, rules)),
        tuple(moderators),
        tuple(Flair._make([*row[:4], row[4] == "true", *row[5:7], row[7] == "true"]) for row in flair),
    )
    return community
