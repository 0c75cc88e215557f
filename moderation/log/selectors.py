from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse

from accounts.models import User, Viewer
from accounts.selectors import bare_username
from comments.selectors import whole_comments
from communities.models import Community, ModAction, ModLogEntry
from communities.selectors import find_community, find_moderated_community
from core.cursors import HIGHEST_ID, Page
from core.ids import Kind, ThingId
from posts.selectors import whole_posts

# What a public log leaves out.
AMONG_MODERATORS = (
    ModAction.EDIT_WIKI,  # it names pages that only moderators can read
    *(ModAction.DISTINGUISH, ModAction.UNDISTINGUISH),  # they would name an author
    *(ModAction.ADD_NOTE, ModAction.DELETE_NOTE, ModAction.MODMAIL, ModAction.MUTE, ModAction.UNMUTE),
    *(ModAction.APPROVE_USER, ModAction.UNAPPROVE_USER, ModAction.DECLINE_REQUEST),
    *(ModAction.INVITE_MODERATOR, ModAction.END_INVITATION, ModAction.EDIT_AUTOMOD, ModAction.EDIT_SCREENING),
    *(ModAction.IGNORE_REPORTS, ModAction.HEED_REPORTS, ModAction.EXPLAIN_REMOVAL),
)

# Acts of staff on the whole site, which no community's log holds.
ON_THE_SITE = (
    *(ModAction.EDIT_SITE, ModAction.EDIT_ACCOUNT, ModAction.GRANT_COINS, ModAction.REPLAY_EVENTS),
    *(ModAction.SUSPEND, ModAction.UNSUSPEND),
)


class ShownEntry(NamedTuple):
    action: str
    moderator: str
    target_user: str | None
    target_thing: str
    details: str
    created_at: datetime

    @property
    def label(self) -> str:
        return str(ModAction(self.action).label)

    @property
    def address(self) -> str:
        return reverse("thing", args=[ThingId.parse(self.target_thing)]) if self.target_thing else ""


def community_with_log(viewer: Viewer, name: str) -> Community:
    community = find_community(viewer, name)
    return community if community.public_log else find_moderated_community(viewer, name)


def mod_log(
    community: Community,
    *,
    action: str | None = None,
    moderator: str = "",
    about: User | None = None,
    after: str | None,
    limit: int,
) -> Page[ShownEntry]:
    """As the viewer that the community was found for may read it."""
    entries = log_entries([community], moderator=moderator).filter(
        Q(action=action) if action else Q(), Q(target_user=about) if about else Q()
    )
    page = HIGHEST_ID.page(entries, after=after, limit=limit)
    return Page([show_entry(entry, whole=community.is_moderated) for entry in page.items], page.after)


def with_items(viewer: User, entries: list[ShownEntry]) -> list[tuple[ShownEntry, str]]:
    """Each with the title or text of its item. The log copies neither, so a deleted item has none."""
    ids = [ThingId.parse(entry.target_thing) for entry in entries if entry.target_thing]
    posts = whole_posts(viewer).filter(pk__in=[one.pk for one in ids if one.kind == Kind.POST])
    comments = whole_comments(viewer).filter(pk__in=[one.pk for one in ids if one.kind == Kind.COMMENT])
    words = {str(ThingId(Kind.POST, pk)): title for pk, title in posts.values_list("pk", "title")}
    words |= {str(ThingId(Kind.COMMENT, pk)): body for pk, body in comments.values_list("pk", "body")}
    return [(entry, words.get(entry.target_thing, "")) for entry in entries]


def log_entries(communities: Collection[Community], *, moderator: str = "") -> QuerySet[ModLogEntry]:
    """Each is from `community_with_log`. `moderator` can be several names, with commas between."""
    moderated = [one for one in communities if one.is_moderated]
    named = [Q(actor__username__iexact=bare_username(name)) for name in moderator.split(",")[:100]]
    return ModLogEntry.objects.filter(
        Q(*named, _connector=Q.OR) if moderator else Q(),
        Q(community__in=moderated) | ~Q(action__in=AMONG_MODERATORS),
        community__in=communities,
    ).select_related("actor", "target_user")


def show_entry(entry: ModLogEntry, *, whole: bool) -> ShownEntry:
    # A placeholder names no author, and AutoModerator's reasons can quote what it removed.
    user = entry.target_user if whole or not entry.target_thing else None
    details = entry.details if whole or not (entry.actor.is_robot or entry.action == ModAction.SPAM) else ""
    names = entry.actor.display_name, user.display_name if user else None
    return ShownEntry(entry.action, *names, entry.target_thing, details, entry.created_at)
