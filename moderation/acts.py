"""What moderators and AutoModerator do to a post or comment, and the log of it.

The caller has checked who is asking, and holds the lock on the row or has just created it. Each act returns
whether it changed anything: a repeat adds no log entry, and what its author deleted stays so.
"""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from comments.models import MAX_DEPTH, Comment, thread_tag
from comments.services import insert_comment
from comments.things.selectors import Thing
from comments.things.services import set_status
from communities.log import record
from communities.models import ModAction
from core.caches.invalidation import invalidate
from core.markdown import render_markdown
from core.postgres import sql
from core.refusals import NotAllowed
from moderation import cases
from moderation.cases import Finding
from moderation.models import Decision
from posts.changes import announce_change
from posts.content import Status
from posts.models import Post
from posts.services import log_marks, set_pin_slot

PIN_SLOTS = (1, 2)


def remove(thing: Thing, actor: User, *, reason: str = "", note: str = "", spam: bool = False) -> bool:
    """Its author sees the `reason`. The `note` is for the log alone."""
    if thing.status == Status.DELETED:
        return False
    is_news = cases.decide(thing, Decision.SPAM if spam else Decision.REMOVED, actor)
    if not is_news and reason in {"", thing.removal_reason}:
        return False
    _set_status(thing, Status.REMOVED, actor, reason)
    plain = ModAction.REMOVE_POST if isinstance(thing, Post) else ModAction.REMOVE_COMMENT
    _log(thing, actor, ModAction.SPAM if spam else plain, reason or note)
    return True


def approve(thing: Thing, actor: User, *, note: str = "") -> bool:
    if thing.status == Status.DELETED:
        return False
    if was_removed := thing.status == Status.REMOVED:
        if thing.text_is_lost:
            raise NotAllowed(_("That was removed before it was imported, so there is no text to restore."))
        cases.opened(thing)
    if not cases.decide(thing, Decision.APPROVED, actor):
        return False
    if thing.status != Status.VISIBLE:
        _set_status(thing, Status.VISIBLE, actor)
    restore = ModAction.RESTORE_POST if isinstance(thing, Post) else ModAction.RESTORE_COMMENT
    _log(thing, actor, restore if was_removed else ModAction.APPROVE, note)
    return True


def excuse(thing: Thing, actor: User, *, note: str) -> bool:
    """A rule's approval, which answers only reports and the screens."""
    if not cases.excuse(thing, actor):
        return False
    if thing.status == Status.HELD and not cases.open_flags(thing).filter(holds=True).exists():
        _set_status(thing, Status.VISIBLE, actor)
    _log(thing, actor, ModAction.APPROVE, note)
    return True


def hold(thing: Thing, actor: User, finding: Finding) -> bool:
    """Hide it until a moderator decides."""
    if thing.status not in {Status.VISIBLE, Status.HELD}:
        return False
    is_repeat = cases.open_flags(thing).filter(holds=True).exists()
    cases.flag(thing, finding._replace(holds=True))
    if thing.status != Status.HELD:
        _set_status(thing, Status.HELD, actor)
    if not is_repeat:
        _log(thing, actor, ModAction.HOLD, finding.explanation)
    return not is_repeat


def set_locked(thing: Thing, actor: User, locked: bool) -> bool:
    return _change(thing, actor, ModAction.LOCK if locked else ModAction.UNLOCK, locked=locked)


def distinguish(thing: Thing, actor: User, on: bool) -> bool:
    return _change(thing, actor, ModAction.DISTINGUISH if on else ModAction.UNDISTINGUISH, distinguished=on)


def suggest_sort(post: Post, actor: User, sort: str) -> bool:
    return _change(post, actor, ModAction.SUGGEST_SORT, sort, suggested_sort=sort)


def set_contest_mode(post: Post, actor: User, on: bool) -> bool:
    return _change(post, actor, ModAction.START_CONTEST if on else ModAction.END_CONTEST, contest_mode=on)


def ignore_reports(thing: Thing, actor: User, on: bool) -> bool:
    if changed := thing.status != Status.DELETED and cases.ignore_reports(thing, on):
        _log(thing, actor, ModAction.IGNORE_REPORTS if on else ModAction.HEED_REPORTS)
    return changed


def explain_removal(thing: Thing, actor: User, note: str) -> None:
    _log(thing, actor, ModAction.EXPLAIN_REMOVAL, note)


def mark(post: Post, actor: User, **marks: Any) -> bool:
    """The marks are `nsfw`, `spoiler` and `flair_id`. Flair is not logged, or it would drown the log."""
    changed = _write(post, marks)
    if logged := {name: value for name, value in changed.items() if name != "flair_id"}:
        log_marks(post, actor, logged)
    return bool(changed)


def free_pin_slot(community_id: int, *, promised: Iterable[int | None] = ()) -> int | None:
    taken = Post.objects.filter(community=community_id, pin_slot__isnull=False).values_list("pin_slot")
    return min(set(PIN_SLOTS) - {*promised, *(slot for (slot,) in taken)}, default=None)


def close_up_pins(community_id: int) -> None:
    """The caller has taken `sql.lock_for_many_posts`."""
    pinned = Post.objects.filter(community=community_id, pin_slot__isnull=False).order_by("pin_slot")
    for post, slot in zip(pinned, PIN_SLOTS, strict=False):
        if post.pin_slot != slot:
            set_pin_slot(post, slot)


def pin_post(post: Post, actor: User, slot: int | None) -> bool:
    """It displaces another from that slot, so take `sql.lock_for_many_posts` before any row. None unpins."""
    if slot == post.pin_slot or (slot and post.status != Status.VISIBLE):
        return False
    sql.lock_for_many_posts()
    if slot and (displaced := Post.objects.filter(community=post.community_id, pin_slot=slot).first()):
        pin_post(displaced, actor, None)
    set_pin_slot(post, slot)
    _log(post, actor, ModAction.PIN if slot else ModAction.UNPIN)
    return True


def pin_comment(post: Post, comment: Comment, actor: User, pinned: bool = True) -> bool:
    """The lock that this needs is the post's. A comment that was pinned before gives way."""
    if (post.pinned_comment_id == comment.pk) == pinned:
        return False
    if _write(post, {"pinned_comment_id": comment.pk if pinned else None}):
        _log(comment, actor, ModAction.PIN if pinned else ModAction.UNPIN)
    return True


def reply(thing: Thing, actor: User, body: str, *, locked: bool = False) -> Comment | None:
    """A distinguished answer, whatever the thing's status. It is not screened."""
    post, parent = (thing.post, thing) if isinstance(thing, Comment) else (thing, None)
    if thing.status == Status.DELETED or (parent and parent.depth >= MAX_DEPTH):
        return None
    comment = Comment(post=post, community_id=post.community_id, author=actor, ups=1)
    comment.distinguished, comment.locked = True, locked
    comment.set_body(body)
    comment.body_html = render_markdown(comment.body)  # a rule may quote any text, and nobody is there to ask
    insert_comment(comment, actor, parent)
    return comment


def _set_status(thing: Thing, status: Status, actor: User, reason: str = "") -> None:
    thing.removal_reason = reason
    thing.save(update_fields=["removal_reason"])
    set_status(thing, status, actor=actor)


def _change(thing: Thing, actor: User, action: ModAction, details: str = "", **fields: Any) -> bool:
    if changed := _write(thing, fields):
        _log(thing, actor, action, details)
    return bool(changed)


def _write(thing: Thing, fields: dict[str, Any]) -> dict[str, Any]:
    changed = {name: value for name, value in fields.items() if getattr(thing, name) != value}
    if not changed or thing.status == Status.DELETED:
        return {}
    for name, value in changed.items():
        setattr(thing, name, value)
    thing.save(update_fields=changed)
    if isinstance(thing, Post):
        announce_change(thing)
    else:
        invalidate(thread_tag(thing.post_id))
    return changed


def _log(thing: Thing, actor: User, action: ModAction, details: str = "") -> None:
    record(
        actor, thing.community_id, action, user_id=thing.author_id, thing_id=thing.thing_id, details=details
    )
