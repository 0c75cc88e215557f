"""Changing and deleting a post."""

from contextlib import nullcontext
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.flair.services import checked_choice
from communities.flair.worn import Worn, checked_words
from communities.log import record
from communities.models import FlairKind, ModAction, Permission, community_tag
from communities.restrictions import require_unbanned
from communities.selectors import require_permission
from core.caches.invalidation import invalidate
from core.events import publish
from core.ratelimits import throttle
from core.refusals import NotAllowed
from posts.authorship import erase, require_author, revising
from posts.changes import announce_change
from posts.content import Status
from posts.events import PostRevised
from posts.media.uploads import discard
from posts.models import Poll, Post, PostKind, post_tag
from posts.selectors import find_post


@transaction.atomic
def edit_post(*, actor: User, post_id: int, body: str | None = None, **marks: Any) -> None:
    """The marks are `nsfw`, `spoiler` and `flair_id`. Moderators can change those too."""
    post = find_post(actor, post_id)
    if body is None and not marks:
        raise ValidationError({"body": _("Give the new text, or a mark or flair to change.")})
    if body is not None and post.kind == PostKind.ARTICLE:
        require_author(post, actor)
        raise NotAllowed(_("To change an article, edit its draft and publish that again."))
    # AutoModerator sees the new marks with the new text, and has the last word on them.
    vars(post).update(marks)
    with nullcontext() if body is None else revising(post, actor=actor, body=body):
        if marks:
            _mark(find_post(actor, post_id, lock=True), actor, marks)
    if body is not None:
        publish(PostRevised(post.pk))
    announce_change(post)


@transaction.atomic
def set_flair_in_words(*, actor: User, post_id: int, wanted: Worn) -> None:
    post = find_post(actor, post_id, lock=True)
    require_may_mark(post, actor)
    if post.author_id != actor.pk:
        require_permission(actor, Permission.FLAIR, post.community_id)
    throttle("edit" if post.author_id == actor.pk else "moderate", actor.pk)
    if (flair_id := checked_words(post.community, FlairKind.POST, wanted)) != post.flair_id:
        _write_marks(post, actor, {"flair_id": flair_id})
        announce_change(post)


@transaction.atomic
def delete_post(*, actor: User, post_id: int) -> None:
    post = find_post(actor, post_id, lock=True)
    require_author(post, actor)
    throttle("edit", actor.pk)
    erase_post(post)


def erase_post(post: Post) -> None:
    """The caller has locked the row and checked who is asking."""
    erase(post, fields=("title", "url", "link_key", "link_title", "flair"))
    if post.kind == PostKind.ARTICLE:
        post.media.update(post=None)  # its draft still shows them
    else:
        discard(post.media.all())
    Poll.objects.filter(post=post).delete()
    set_post_status(post, Status.DELETED)


def set_post_status(post: Post, status: Status) -> None:
    """The caller has locked the row and checked who is asking."""
    if status != post.status:
        publish(PostRevised(post.pk, is_gone=status != Status.VISIBLE))
    if status != Status.VISIBLE and post.pin_slot:
        set_pin_slot(post, None)
    post.save_status(status)
    announce_change(post)


def set_pin_slot(post: Post, slot: int | None) -> None:
    """The caller has locked the row and checked who is asking."""
    post.pin_slot = slot
    post.save(update_fields=["pin_slot"])
    invalidate(post_tag(post.pk), community_tag(post.community_name))


def require_may_mark(post: Post, actor: User) -> None:
    if not post.community.permissions & {Permission.POSTS, Permission.FLAIR}:
        require_author(post, actor)
    require_unbanned(actor, post.community_id)
    if post.status == Status.DELETED:
        raise NotAllowed(_("This has been deleted, so it cannot be edited."))


def inherited_marks(post: Post) -> set[str]:
    if post.kind != PostKind.CROSSPOST:
        return set()
    [marks] = Post.objects.filter(pk=post.original_id or 0).values("nsfw", "spoiler")
    return {mark for mark, is_marked in marks.items() if is_marked}


def _mark(post: Post, actor: User, marks: dict[str, Any]) -> None:
    require_may_mark(post, actor)
    changed = {name: value for name, value in marks.items() if getattr(post, name) != value}
    if any(changed.get(mark) is False for mark in inherited_marks(post)):
        raise NotAllowed(_("The original has that mark, so its crosspost keeps it."))
    for name in changed if post.author_id != actor.pk else ():
        require_permission(
            actor, Permission.FLAIR if name == "flair_id" else Permission.POSTS, post.community_id
        )
    if "flair_id" in changed:
        checked_choice(post.community, FlairKind.POST, changed["flair_id"])
    throttle("edit", actor.pk)
    _write_marks(post, actor, changed)


def _write_marks(post: Post, actor: User, changed: dict[str, Any]) -> None:
    Post.objects.filter(pk=post.pk).update(**changed)
    if changed and post.author_id != actor.pk:
        log_marks(post, actor, changed)


def log_marks(post: Post, actor: User, marks: dict[str, Any]) -> None:
    details = ", ".join(f"{name.removesuffix('_id')}: {value or 'no'}" for name, value in marks.items())
    record(
        actor,
        post.community_id,
        ModAction.MARK_POST,
        user_id=post.author_id,
        thing_id=post.thing_id,
        details=details,
    )
