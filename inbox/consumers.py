"""Decides who is told about a reply, a mention or an award."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.db.models import Q
from django.db.models.functions import Upper

from accounts.models import Block, User
from comments.events import Change, CommentChanged
from comments.models import Comment
from comments.things.selectors import Thing
from communities.selectors import closed_communities
from communities.standing import load_standing
from core.ids import Kind, ThingId
from core.postgres import sql
from inbox.events import Awarded
from inbox.mentions import mentioned_names
from inbox.models import Notice, NoticeType
from inbox.selectors import muted_among
from inbox.services import deliver
from posts.content import Status
from posts.events import PostsChanged
from posts.models import Post

MOST_MENTIONS = 3  # by one post or comment, however often it is edited
LISTENERS = User.objects.filter(is_active=True, is_imported=False)


def notify(events: list[CommentChanged | PostsChanged | Awarded]) -> None:
    # Workers take turns, so that each knows what has been delivered before it counts mentions.
    sql.lock("notices")
    changes = [e for e in events if isinstance(e, CommentChanged) and e.change != Change.REMOVE]
    ids = [ThingId(Kind.COMMENT, change.comment_id) for change in changes]
    ids += [ThingId(Kind.POST, pk) for e in events if isinstance(e, PostsChanged) for pk in e.ids]
    written = _visible(ids, "body_html", "created_at", "edited_at", author__is_imported=False).values()
    new = {change.comment_id for change in changes if change.change == Change.COMMENT}
    replies = [*_replies([one for one in written if isinstance(one, Comment) and one.pk in new])]
    awards = _awards([event for event in events if isinstance(event, Awarded)])
    notices = [*replies, *_mentions(written, replies), *awards]
    deliver([*_undelivered([*_welcome(notices)])])


def _visible(ids: Collection[ThingId], *columns: str, **conditions: Any) -> dict[ThingId, Thing]:
    posts = Post.objects.only("author", "community", *columns)
    comments = Comment.objects.only("author", "community", "post", "parent", *columns)
    found: dict[ThingId, Thing] = {}
    for kind, rows in ((Kind.POST, posts), (Kind.COMMENT, comments)):
        wanted = rows.filter(pk__in=[one.pk for one in ids if one.kind == kind], **conditions)
        found |= {row.thing_id: row for row in wanted.filter(status=Status.VISIBLE).order_by("pk")}
    return found


def _about(thing: Thing, **fields: Any) -> Notice:
    subject = {"post_id" if isinstance(thing, Post) else "comment_id": thing.pk}
    return Notice(**{"author_id": thing.author_id, "community_id": thing.community_id, **subject, **fields})


def _replies(comments: list[Comment]) -> Iterator[Notice]:
    authors = _authors({comment.answers for comment in comments})
    muted = muted_among(authors.keys(), users=authors.values())
    for comment in comments:
        if (recipient := authors.get(comment.answers)) and comment.answers not in muted:
            yield _about(comment, type=NoticeType.REPLY, recipient_id=recipient)


def _authors(ids: Collection[ThingId]) -> dict[ThingId, int]:
    """A removed thing's author still hears of replies, such as a moderator's reason. A deleted one's not."""
    return {
        ThingId(model.thing_kind, pk): author_id
        for model in (Post, Comment)
        for pk, author_id in model.objects.filter(pk__in=[i.pk for i in ids if i.kind == model.thing_kind])
        .exclude(Q(status=Status.DELETED) | Q(author=None))
        .values_list("pk", "author")
    }


def _mentions(things: Iterable[Thing], replies: list[Notice]) -> Iterator[Notice]:
    names = {thing: mentioned_names(thing.body_html) for thing in things}
    named = LISTENERS.annotate(name=Upper("username")).filter(name__in=set().union(*names.values()))
    accounts, answered = [*named.values_list("name", "pk", "created_at")], {_key(reply) for reply in replies}
    for thing, its_names in names.items():
        # An older text, such as an imported one that was handed over, meant somebody else by that name.
        meant = {name: pk for name, pk, joined in accounts if joined <= (thing.edited_at or thing.created_at)}
        people = (pk for name in its_names if (pk := meant.get(name)) and pk != thing.author_id)
        notices = (_about(thing, type=NoticeType.MENTION, recipient_id=pk) for pk in people)
        yield from [notice for notice in notices if _key(notice) not in answered][:MOST_MENTIONS]


def _awards(events: list[Awarded]) -> Iterator[Notice]:
    things = _visible([ThingId.parse(event.thing_id) for event in events])
    for event in events:
        if (thing := things.get(ThingId.parse(event.thing_id))) and (recipient := thing.author_id):
            gift = {"gift": event.gift, "award": {"slug": event.slug, "name": event.name, "icon": event.icon}}
            yield _about(thing, type=NoticeType.AWARD, recipient_id=recipient, author_id=None, **gift)


def _welcome(notices: list[Notice]) -> Iterator[Notice]:
    """Those whose recipient can read the thing, and has not blocked its author."""
    people = LISTENERS.only("is_staff", "nsfw").in_bulk({notice.recipient_id for notice in notices})
    blocks = Block.objects.filter(user__in=people, blocked__in={notice.author_id for notice in notices})
    blocked, closed = set(blocks.values_list("user", "blocked")), closed_communities()
    for notice in notices:
        person, community = people.get(notice.recipient_id), notice.community_id or 0
        if not person or person.pk == notice.author_id or (person.pk, notice.author_id) in blocked:
            continue
        if community not in closed or load_standing(person).is_let_into(community):
            yield notice


def _undelivered(notices: list[Notice]) -> Iterator[Notice]:
    on_comments = Q(comment__in={notice.comment_id for notice in notices})
    on_posts = Q(comment=None, post__in={notice.post_id for notice in notices})
    earlier = list(Notice.objects.filter(on_comments | on_posts))
    known = {_key(notice) for notice in earlier}
    mentions = Counter((old.comment_id, old.post_id) for old in earlier if old.type == NoticeType.MENTION)
    for notice in notices:
        if _key(notice) in known:
            continue
        known.add(_key(notice))
        mentions[notice.comment_id, notice.post_id] += notice.type == NoticeType.MENTION
        if notice.type != NoticeType.MENTION or mentions[notice.comment_id, notice.post_id] <= MOST_MENTIONS:
            yield notice


def _key(notice: Notice) -> tuple[int | None, ...]:
    return notice.comment_id, notice.post_id, notice.recipient_id, notice.gift
