"""A moderator's acts on one post or comment."""

from collections.abc import Sequence

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from comments.models import Comment
from comments.things.selectors import Thing, find_thing, post_of
from communities.models import Community, Permission
from communities.rules import cited_rule
from communities.selectors import require_permission
from core.ids import ThingId
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line
from inbox.letters import send_letter, withdraw_letters
from moderation import acts
from moderation.profiles import confirm_removal, require_staff_for_complaints
from posts.authorship import require_author
from posts.content import HIDDEN, Status
from posts.selectors import find_post

REASON_LIMIT = 500


def checked_reason(typed: str) -> str:
    return checked(tidy_line(typed), field="reason", limit=REASON_LIMIT)


def community_of(thing: Thing) -> Community:
    return post_of(thing).community


@transaction.atomic
def remove(*, actor: User, thing_id: ThingId, reason: str = "", rule: str = "", spam: bool = False) -> bool:
    """Each of these returns whether it changed anything. A spammer is not told."""
    thing = moderated_thing(actor, thing_id)
    require_staff_for_complaints(thing, actor, community_of(thing))
    confirm_removal(thing, actor, community_of(thing))
    why = " — ".join(filter(None, [cited_rule(community_of(thing), rule), checked_reason(reason)]))
    if spam:
        return acts.remove(thing, actor, note=why, spam=True)
    if thing.status == Status.REMOVED and why in {"", thing.removal_reason}:
        return False
    if changed := acts.remove(thing, actor, reason=why):
        withdraw_letters(thing.author_id, address := reverse("thing", args=[thing_id]))
        subject = _("Your post in {community} was removed")
        if isinstance(thing, Comment):
            subject = _("Your comment in {community} was removed")
        send_letter(
            thing.author_id if thing.author_id != actor.pk else None,
            thing.community_id,
            subject=subject.format(community=community_of(thing)),
            body=why or _("The moderators gave no reason."),
            address=address,
        )
    return changed


@transaction.atomic
def approve(*, actor: User, thing_id: ThingId, reason: str = "") -> bool:
    return _approve(moderated_thing(actor, thing_id), actor, checked_reason(reason))


@transaction.atomic
def restore(*, actor: User, thing_id: ThingId, reason: str = "") -> bool:
    """An approval of what is held or removed, and of nothing else."""
    thing, reason = moderated_thing(actor, thing_id), checked_reason(reason)
    return thing.status in HIDDEN and _approve(thing, actor, reason)


@transaction.atomic
def set_locked(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    return acts.set_locked(moderated_thing(actor, thing_id), actor, on)


@transaction.atomic
def set_distinguished(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    thing = moderated_thing(actor, thing_id)
    if on:
        require_author(thing, actor)
    return acts.distinguish(thing, actor, on)


@transaction.atomic
def set_contest_mode(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    if isinstance(thing := moderated_thing(actor, thing_id), Comment):
        raise NotAllowed(_("Only a post can be a contest."))
    return acts.set_contest_mode(thing, actor, on)


@transaction.atomic
def set_reports_ignored(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    thing = moderated_thing(actor, thing_id)
    require_staff_for_complaints(thing, actor, community_of(thing), ahead=on)
    return acts.ignore_reports(thing, actor, on)


@transaction.atomic
def set_pinned(*, actor: User, thing_id: ThingId, on: bool, into: Sequence[int] = ()) -> bool:
    """With `into`, a post goes below the others in those slots, or in place of the last of them."""
    thing = moderated_thing(actor, thing_id, lock=False)
    if isinstance(thing, Comment):
        if on and thing.parent_id:
            raise NotAllowed(_("Only a comment on the post itself can be pinned, not a reply."))
        if on and thing.status != Status.VISIBLE:
            raise thing.refusal_for_status()
        return acts.pin_comment(find_post(actor, thing.post_id, lock=True), thing, actor, on)
    sql.lock_for_many_posts()
    post = find_post(actor, thing.pk, lock=True)
    if not on:
        return acts.pin_post(post, actor, None)
    if post.status != Status.VISIBLE:
        raise post.refusal_for_status()
    if len(into) > 1 and not post.pin_slot:
        acts.close_up_pins(post.community_id)
    slot = post.pin_slot or acts.free_pin_slot(post.community_id)
    if into and not post.pin_slot and slot not in into:
        slot = into[-1]
    if not slot:
        raise NotAllowed(_("A community can have two announcements. Unpin one of them first."))
    return acts.pin_post(post, actor, slot)


@transaction.atomic
def suggest_sort(*, actor: User, post_id: int, sort: str = "") -> bool:
    post = find_post(actor, post_id, lock=True)
    _authorise(actor, post)
    return acts.suggest_sort(post, actor, sort)


def moderated_thing(actor: User, thing_id: ThingId, *, lock: bool = True) -> Thing:
    _authorise(actor, thing := find_thing(actor, thing_id, lock=lock))
    return thing


def _authorise(actor: User, thing: Thing) -> None:
    require_permission(actor, Permission.POSTS, thing.community_id)
    throttle("moderate", actor.pk)


def _approve(thing: Thing, actor: User, note: str) -> bool:
    require_staff_for_complaints(thing, actor, community_of(thing))
    if thing.status == Status.REMOVED:  # so that a slip of the thumb leaves nothing behind
        withdraw_letters(thing.author_id, reverse("thing", args=[thing.thing_id]))
    return acts.approve(thing, actor, note=note)
