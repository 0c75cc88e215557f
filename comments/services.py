from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from accounts.models import User
from comments.events import Change, CommentChanged
from comments.models import MAX_DEPTH, Audience, Comment, thread_tag
from comments.selectors import BARE_ROWS, find_comment
from comments.threads.tree import DEFAULT_LIMIT
from communities.models import Permission
from communities.restrictions import require_unbanned
from core.caches.invalidation import expire, invalidate
from core.events import publish
from core.ids import Kind, ThingId
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import NotAllowed
from posts.authorship import erase, require_author, revise
from posts.content import Content, Status
from posts.models import Post
from posts.screening import Occasion, screened
from posts.selectors import find_post
from posts.shown import takes_replies
from votes.services import record_own_upvote

COUNT = f"INSERT INTO votes_delta (kind, thing_id, actor_id, comment_count) VALUES ({Kind.POST}, %s, %s, %s)"


def create_comment(*, actor: User, post_id: int, body: str, parent_id: ThingId | None = None) -> Comment:
    post = find_post(actor, post_id)
    require_unbanned(actor, post.community_id)
    require_unarchived(post)
    _require_open(post, post)
    parent_id = None if parent_id == post.thing_id else parent_id
    comment = Comment(post=post, community_id=post.community_id, author=actor, ups=1)
    comment.parent_id = parent_id.pk if parent_id else None
    comment.set_body(body)
    throttle("comment", actor.pk)
    comment.render_body()
    with screened(comment, Occasion.NEW):
        insert_comment(comment, actor, _locked_parent(post, parent_id) if parent_id else None)
    return comment


def insert_comment(comment: Comment, author: User, parent: Comment | None) -> None:
    """Inside a transaction, in which the caller has locked the parent and checked who is asking."""
    post, comment.audience = comment.post, Audience.of(comment.status)
    if parent is None:
        Comment.objects.add_root(instance=comment)
    else:
        Comment.objects.add_child(parent, instance=comment)
        if parent.audience != Audience.EVERYONE:
            _announce_returns(post.pk, settle_audience(parent.pk))
    record_own_upvote(comment, author)
    if comment.status == Status.VISIBLE:
        count_comments(post.pk, 1, actor=author)
        publish(CommentChanged(post.pk, comment.pk, Change.COMMENT))
    # A thread that fits on a page is cheap to build again. A larger one shows it within seconds.
    if post.comment_count < DEFAULT_LIMIT:
        expire(thread_tag(post.pk))


@transaction.atomic
def edit_comment(*, actor: User, comment_id: int, body: str) -> None:
    comment = find_comment(actor, comment_id)
    require_unarchived(comment.post)
    revise(comment, actor=actor, body=body)
    publish(CommentChanged(comment.post_id, comment.pk, Change.EDIT))
    invalidate(thread_tag(comment.post_id))


@transaction.atomic
def delete_comment(*, actor: User, comment_id: int) -> None:
    comment = find_comment(actor, comment_id, lock=True)
    require_author(comment, actor)
    throttle("edit", actor.pk)
    erase_comment(comment, actor=actor)


def erase_comment(comment: Comment, *, actor: User | None = None) -> None:
    """The caller has locked the row and checked who is asking."""
    erase(comment)
    set_comment_status(comment, Status.DELETED, actor=actor)


def set_comment_status(comment: Comment, status: Status, *, actor: User | None) -> None:
    """The caller has locked the row and checked who is asking."""
    before = comment.status
    if change := (status == Status.VISIBLE) - (before == Status.VISIBLE):
        count_comments(comment.post_id, change, actor=actor)
    comment.save_status(status)
    _announce_returns(comment.post_id, [pk for pk in settle_audience(comment.pk) if pk != comment.pk])
    if status != before:
        publish(CommentChanged(comment.post_id, comment.pk, Change.COMMENT if change > 0 else Change.REMOVE))
    invalidate(thread_tag(comment.post_id))


def settle_audience(comment_id: int | None) -> list[int]:
    """Recompute a comment's audience, and its ancestors' for as long as that changes anything.

    Returns those that everyone can now see again, from the top down.
    """
    returned: list[int] = []
    while comment_id:
        this = Comment.objects.filter(pk=comment_id)
        # Locked before its replies are read, so that two siblings leaving at once cannot miss each other.
        status, stored, parent_id = (
            this.select_for_update(no_key=True).values_list("status", "audience", "parent").get()
        )
        audience = Audience.of(status)
        if audience != Audience.EVERYONE:
            below = Comment.objects.filter(branch=comment_id).aggregate(widest=Max("audience", default=0))
            audience = max(audience, below["widest"])
        if audience == stored:
            break
        this.update(audience=audience)
        if audience == Audience.EVERYONE:
            returned.append(comment_id)
        comment_id = parent_id
    return returned[::-1]


def count_comments(post_id: int, change: int, *, actor: User | None = None) -> None:
    sql.prepared_rows(COUNT, [post_id, actor.pk if actor else None, change])


def require_unarchived(post: Post) -> None:
    if post.is_archived:
        raise NotAllowed(_("This post is archived, so its votes and comments are frozen."), code="archived")


def _announce_returns(post_id: int, placeholders: list[int]) -> None:
    """Watchers need them, for the reply that is about to arrive to stand under."""
    for pk in placeholders:
        publish(CommentChanged(post_id, pk, Change.COMMENT))


def _require_open(item: Content, post: Post) -> None:
    if not takes_replies(item.status, item.locked, moderated=Permission.POSTS in post.community.permissions):
        state = _("locked") if item.status == Status.VISIBLE else item.get_status_display()
        code = "locked" if item.status == Status.VISIBLE else f"{item.thing_kind.name.lower()}_gone"
        message = _("That has been {status}, so it takes no new replies.")
        raise NotAllowed(message.format(status=state), code=code)


def _locked_parent(post: Post, parent_id: ThingId) -> Comment:
    parent = BARE_ROWS.one(parent_id.pk, lock=True)
    if parent is None or parent.thing_id != parent_id or parent.post_id != post.pk:
        raise ValidationError({"parent_id": _("That is not a comment on this post.")})
    _require_open(parent, post)
    if parent.depth >= MAX_DEPTH:
        raise ValidationError(
            {"parent_id": _("Replies can go {most:,} levels deep. Reply higher up.").format(most=MAX_DEPTH)}
        )
    return parent
