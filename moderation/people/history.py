"""A person's record in one community. It tells moderators nothing about any other."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Q

from accounts.models import User
from comments.models import Comment
from comments.selectors import whole_comments
from comments.things.selectors import Thing
from communities.models import IN_FORCE, Community, ModAction, ModLogEntry, Restriction, Sanction
from core.cursors import NEWEST
from moderation.models import UserNote
from posts.content import Status
from posts.models import Post
from posts.selectors import whole_posts

RECENT = 25

Key = tuple[int, int]  # a community's id and a user's


@dataclass
class History:
    user: User
    written: int = 0  # posts and comments
    removed: int = 0
    times_banned: int = 0
    ban: Restriction | None = None
    mute: Restriction | None = None
    note_count: int = 0
    latest_note: str | None = None


def histories(keys: Collection[Key]) -> dict[Key, History]:
    """Six queries, however many. A deleted account has none."""
    users = User.objects.in_bulk({user_id for _, user_id in keys})
    found = {key: History(users[key[1]]) for key in keys if not users[key[1]].is_erased}

    def among(user_column: str) -> Q:
        pairs = [Q(community=community_id, **{user_column: user_id}) for community_id, user_id in found]
        return Q(*pairs, _connector=Q.OR) if pairs else Q(pk__in=[])

    removed = Count("pk", filter=Q(status=Status.REMOVED))
    for model in (Post, Comment):
        rows = model.objects.filter(among("author")).order_by().values_list("community", "author")
        for community_id, user_id, written, gone in rows.annotate(written=Count("pk"), removed=removed):
            found[community_id, user_id].written += written
            found[community_id, user_id].removed += gone
    bans = ModLogEntry.objects.filter(among("target_user"), action=ModAction.BAN)
    for community_id, user_id in bans.values_list("community", "target_user"):
        found[community_id, user_id].times_banned += 1
    for one in Restriction.objects.filter(among("user"), IN_FORCE):
        setattr(found[one.community_id or 0, one.user_id], "ban" if one.kind == Sanction.BAN else "mute", one)
    for note in UserNote.objects.filter(among("user")).order_by("pk"):
        history = found[note.community_id, note.user_id]
        history.note_count, history.latest_note = history.note_count + 1, note.text
    return found


def history_of(user: User, community_id: int) -> History | None:
    return histories([(community_id, user.pk)]).get((community_id, user.pk))


def latest_writing(user: User, community: Community, viewer: User) -> list[Thing]:
    both = whole_posts(viewer), whole_comments(viewer)
    theirs = [rows.filter(community=community, author=user) for rows in both]
    return NEWEST.merged_page(theirs, after=None, limit=RECENT).items
