from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from accounts.models import User
from comments.selectors import comments_shown_to, whole_comments
from communities.selectors import closed_communities
from communities.standing import standing_of
from core.caches.caching import Cache
from core.cursors import HIGHEST_ID, Page
from core.ids import ThingId
from inbox.models import Letter, Message, Notice, NoticeType, inbox_tag
from inbox.shown import ShownLetter, ShownMessage, ShownNotice
from posts.content import Status
from posts.selectors import as_shown_to, whole_posts, with_attachments
from votes.models import Bookmark, Shelf

UNREAD: Cache[int] = Cache("unread", seconds=300, shared=True)


def notices_for(user: User) -> QuerySet[Notice]:
    """The one gate for the inbox, its badge and its mail. Nobody's rank shows them a removed thing here."""
    standing = standing_of(user)
    stands = Q(post__status=Status.VISIBLE) | Q(comment__status=Status.VISIBLE)
    may_see = Q(message__isnull=False) | Q(letter__isnull=False) | (stands & standing.readable("community__"))
    return Notice.objects.filter(may_see, recipient=user).exclude(author__in=standing.blocked)


def unread_count(user: User) -> int:
    standing = standing_of(user)
    # Whatever else the gate depends on is in the key, so a block or a lost membership shows at once.
    rights = (
        standing.blocked,
        standing.approved,
        standing.moderated,
        standing.is_staff,
        closed_communities(),
    )
    key = f"{user.pk}:{hash(rights)}"
    return UNREAD.get(key, lambda: notices_for(user).filter(read=False).count(), tag=inbox_tag(user.pk))


def latest_unread(user: User, *, type: str | None) -> int | None:
    unread = notices_for(user).filter(Q(type=type) if type else Q(), read=False)
    return unread.values_list("pk", flat=True).order_by("pk").last()


def inbox_of(
    user: User, *, type: str | None = None, unread: bool = False, after: str | None, limit: int
) -> Page[ShownNotice]:
    notices = notices_for(user).filter(Q(type=type) if type else Q(), Q(read=False) if unread else Q())
    # As they were delivered, which is the order that marking "up to" one of them needs.
    page = HIGHEST_ID.page(notices, after=after, limit=limit)
    return Page(notices_shown_to(user, page.items), page.after)


def notices_shown_to(user: User, notices: Collection[Notice]) -> list[ShownNotice]:
    comment_rows = whole_comments(user).filter(pk__in=[notice.comment_id for notice in notices])
    post_rows = with_attachments(whole_posts(user).filter(pk__in=[notice.post_id for notice in notices]))
    message_rows = Message.objects.filter(pk__in=[notice.message_id for notice in notices])
    comments = {one.thing_id.pk: one for one in comments_shown_to(user, comment_rows)}
    posts = {one.thing_id.pk: one for one in as_shown_to(user, post_rows)}
    messages = {
        one.pk: ShownMessage.of(one, one.conversation)
        for one in message_rows.select_related("conversation__other")
    }
    letter_rows = Letter.objects.filter(pk__in=[notice.letter_id for notice in notices])
    letters = {one.pk: ShownLetter.of(one) for one in letter_rows.select_related("community")}
    parents = {row.pk: row.answers for row in comment_rows}
    muted = muted_among(parents.values(), users=[user.pk])
    shown = []
    for notice in notices:
        comment_id, post_id, message_id = notice.comment_id or 0, notice.post_id or 0, notice.message_id or 0
        # None if it went between the two reads.
        written = messages.get(message_id) or letters.get(notice.letter_id or 0)
        if subject := comments.get(comment_id) or posts.get(post_id) or written:
            parent = parents[comment_id] if notice.type == NoticeType.REPLY else None
            own = notice.pk, notice.type, notice.read, notice.created_at
            shown.append(ShownNotice(*own, subject, notice.award, parent, parent in muted))
    return shown


def muted_among(things: Iterable[ThingId], *, users: Iterable[int]) -> set[ThingId]:
    """Only its author can mute a thing."""
    numbers = {thing.pk for thing in things}
    marks = Bookmark.objects.filter(user__in=set(users), shelf=Shelf.MUTED, thing_id__in=numbers)
    return {mark.thing for mark in marks}
