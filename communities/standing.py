"""Who may read and who moderates a community. Every rule about its content builds on these.

Each rule has two forms, side by side: a method for something cached or loaded, and a filter for a query.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest

from accounts.models import User, Viewer
from accounts.preferences import Nsfw
from accounts.selectors import viewer_of
from communities.models import IS_CLOSED, OPEN_TO_READ, Access, Community, Permission, Role, Sanction
from core.postgres import sql

EVERY_ROW = Q(pk__isnull=False)
# For posts. It reads only the few closed communities, where a join would read them all.
IN_OPEN_COMMUNITY = ~Exists(Community.objects.filter(IS_CLOSED, pk=OuterRef("community")))
SIDEBAR_LENGTH = 12

WHOLE_SITE = 0  # in place of a community's id

# No role counts in a community that staff have closed.
IN_ROLE = f"""ARRAY(
    SELECT community_id FROM communities_membership WHERE user_id = %(user)s AND role = '{{}}'
    AND (SELECT access FROM communities_community WHERE id = community_id) <> '{Access.CLOSED}'
)"""
# The `LIMIT 1` keeps it a look-up by key. For a join, PostgreSQL would read every community.
STANDING = f"""
    SELECT {IN_ROLE.format(Role.APPROVED)}, {IN_ROLE.format(Role.MODERATOR)}, ids, ARRAY(
        SELECT community_id FROM communities_mute WHERE user_id = %(user)s
    ), ARRAY(
        SELECT blocked_id FROM accounts_block WHERE user_id = %(user)s
    ), ARRAY(
        SELECT ARRAY[community_id::text, flair_id::text] FROM communities_userflair WHERE user_id = %(user)s
    ), ARRAY(
        SELECT ARRAY[community_id::text, unnest(withheld)] FROM communities_membership
        WHERE user_id = %(user)s
    ), ARRAY(
        SELECT ARRAY[coalesce(community_id, {WHOLE_SITE}), coalesce(date_part('epoch', until), 'Infinity')]
        FROM communities_restriction WHERE user_id = %(user)s AND kind = '{Sanction.BAN}'
        AND (until IS NULL OR until > statement_timestamp())
    ), ARRAY(
        SELECT name FROM unnest(ids) AS pk, LATERAL (
            SELECT name, subscriber_count FROM communities_community WHERE id = pk LIMIT 1
        ) AS community ORDER BY subscriber_count DESC, pk DESC LIMIT {SIDEBAR_LENGTH}
    ), (
        SELECT id FROM communities_community WHERE profile_of_id = %(user)s
    ) FROM (
        SELECT coalesce(array_agg(community_id), '{{}}') AS ids FROM communities_subscription
        WHERE user_id = %(user)s
    ) AS subscribed
"""


@dataclass(frozen=True)
class Standing:
    """A viewer's place in every community. The sets hold community ids, but `blocked` holds users'."""

    user_id: int | None = None
    is_staff: bool = False
    approved: frozenset[int] = frozenset()
    moderated: frozenset[int] = frozenset()
    subscribed: frozenset[int] = frozenset()
    muted: frozenset[int] = frozenset()
    blocked: frozenset[int] = frozenset()
    flair: Mapping[int, str] = field(default_factory=dict)
    largest_subscriptions: tuple[str, ...] = ()
    hides_nsfw: bool = False
    withheld: frozenset[tuple[int, str]] = frozenset()  # permissions, each with its community
    bans: Mapping[int, float] = field(default_factory=dict)  # when each ends
    profile_id: int | None = None  # their own community

    def can_read(self, community: Community) -> bool:
        return community.access in OPEN_TO_READ or self.is_let_into(community.pk)

    def is_let_into(self, community_id: int) -> bool:
        return community_id in self.approved or self.moderates(community_id)

    def readable(self, via: str = "") -> Q:
        """A filter for communities, or with `via="community__"` for the things in them."""
        if self.is_staff:
            return EVERY_ROW
        return Q(**{f"{via}access__in": OPEN_TO_READ}) | Q(**{f"{via}pk__in": self.approved | self.moderated})

    def moderates(self, community_id: int) -> bool:
        return self.is_staff or community_id in self.moderated

    def moderatable(self, via: str = "") -> Q:
        return EVERY_ROW if self.is_staff else Q(**{f"{via}pk__in": self.moderated})

    def may(self, permission: Permission, community_id: int) -> bool:
        return self.is_staff or (
            community_id in self.moderated and (community_id, permission) not in self.withheld
        )

    def may_anywhere(self, permission: Permission) -> bool:
        return self.is_staff or any(self.may(permission, pk) for pk in self.moderated)

    def permitted(self, permission: Permission, via: str = "") -> Q:
        ids = [pk for pk in self.moderated if self.may(permission, pk)]
        return EVERY_ROW if self.is_staff else Q(**{f"{via}pk__in": ids})

    def permissions_in(self, community_id: int) -> frozenset[str]:
        if not self.moderates(community_id):
            return frozenset()
        return frozenset(permission.value for permission in Permission if self.may(permission, community_id))

    def is_banned_from(self, community_id: int) -> bool:
        return bool(self.bans) and any(
            self.bans.get(pk, 0) > time.time() for pk in (community_id, WHOLE_SITE)
        )

    @property
    def is_suspended(self) -> bool:
        return self.is_banned_from(WHOLE_SITE)

    def blocks(self, author_id: int, community_id: int) -> bool:
        # Moderators have to see everything that is written in their own communities.
        return author_id in self.blocked and community_id not in self.moderated

    def unblocked(self) -> Q:
        """A filter for posts and comments."""
        return ~Q(author__in=self.blocked) | Q(community__in=self.moderated) if self.blocked else Q()

    def within(self, community_id: int) -> "Standing":
        """Only what decides how that community's posts and comments look, for keeping many in memory."""
        here = frozenset([community_id])
        roles = self.approved & here, self.moderated & here
        return Standing(self.user_id, self.is_staff, *roles, blocked=self.blocked, withheld=self.withheld)

    @property
    def moderates_anything(self) -> bool:
        return self.is_staff or bool(self.moderated)


VISITOR = Standing()


def standing_of(viewer: Viewer) -> Standing:
    """A request's user carries it. For any other account it is loaded."""
    if not isinstance(viewer, User):
        return VISITOR
    return viewer.facts.get("standing") or load_standing(viewer)


def load_standing(user: User) -> Standing:
    [row] = sql.prepared_read(STANDING, {"user": user.pk})
    approved, moderated, subscribed, muted, blocked, flair, withheld, ends, largest, profile_id = row
    bans = {int(community_id): end for community_id, end in ends}
    is_suspended = WHOLE_SITE in bans  # a moderator then reads as an approved user does
    return Standing(
        user_id=user.pk,
        is_staff=user.is_staff,
        approved=frozenset(approved + moderated if is_suspended else approved) - set(bans),
        moderated=frozenset(() if is_suspended else moderated),
        subscribed=frozenset(subscribed),
        muted=frozenset(muted),
        blocked=frozenset(blocked),
        flair={int(community_id): flair_id for community_id, flair_id in flair},
        largest_subscriptions=tuple(largest),
        hides_nsfw=user.nsfw == Nsfw.HIDE,
        withheld=frozenset((int(community_id), name) for community_id, name in withheld),
        bans=bans,
        profile_id=profile_id,
    )


def template_context(request: HttpRequest) -> dict[str, object]:
    user = viewer_of(request)
    return {"user": user, "standing": standing_of(user)}
