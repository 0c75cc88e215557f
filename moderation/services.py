"""A moderator's acts on one post or comment."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from comments.models import Comment
from comments.things import find_thing
from communities.models import Community, Permission
from communities.rules import cited_rule
from communities.selectors import require_permission
from core import sql
from core.ids import ThingId
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line
from inbox.letters import send_letter, withdraw_letters
from moderation import acts, cases
from moderation.cases import Thing
from moderation.models import Decision
from moderation.robot import automoderator
from posts.authorship import require_author
from posts.content import HIDDEN, Status
from posts.selectors import find_post

REASON_LIMIT = 500


def checked_reason(typed: str) -> str:
    return checked(tidy_line(typed), field="reason", limit=REASON_LIMIT)


def community_of(thing: Thing) -> Community:
    return (thing.post if isinstance(thing, Comment) else thing).community


@transaction.atomic
def remove(*, actor: User, thing_id: ThingId, reason: str = "", rule: str = "", spam: bool = False) -> bool:
    """Each of these returns whether it changed anything. A spammer is not told."""
    thing = _moderated(actor, thing_id)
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
    return _approve(_moderated(actor, thing_id), actor, checked_reason(reason))


@transaction.atomic
def restore(*, actor: User, thing_id: ThingId, reason: str = "") -> bool:
    """An approval of what is held or removed, and of nothing else."""
    thing, reason = _moderated(actor, thing_id), checked_reason(reason)
    return thing.status in HIDDEN and _approve(thing, actor, reason)


@transaction.atomic
def set_locked(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    return acts.set_locked(_moderated(actor, thing_id), actor, on)


@transaction.atomic
def set_distinguished(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    thing = _moderated(actor, thing_id)
    if on:
        require_author(thing, actor)
    return acts.distinguish(thing, actor, on)


@transaction.atomic
def set_contest_mode(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    if isinstance(thing := _moderated(actor, thing_id), Comment):
        raise NotAllowed(_("Only a post can be a contest."))
    return acts.set_contest_mode(thing, actor, on)


@transaction.atomic
def set_reports_ignored(*, actor: User, thing_id: ThingId, on: bool) -> bool:
    return acts.ignore_reports(_moderated(actor, thing_id), actor, on)


@transaction.atomic
def explain_removal(*, actor: User, thing_id: ThingId, rule: str = "", note: str = "") -> None:
    """Its author is told the rule. The note is for the log alone."""
    thing, note = _moderated(actor, thing_id), checked_reason(note)
    if thing.status != Status.REMOVED:
        raise ValidationError({"thing_id": _("That has not been removed.")})
    if rule and (case := cases.case_of(thing)) and case.decision == Decision.SPAM:
        note = " — ".join(filter(None, [cited_rule(community_of(thing), rule), note]))
    elif rule:
        remove(actor=actor, thing_id=thing_id, rule=rule)
    if note:
        acts.explain_removal(thing, actor, note)


@transaction.atomic
def answer_publicly(*, actor: User, thing_id: ThingId, body: str, as_team: bool = False) -> Comment:
    """A distinguished reply, pinned if it answers the post. AutoModerator speaks for the team."""
    thing = _moderated(actor, thing_id)
    throttle("comment", actor.pk)
    if not (reply := acts.reply(thing, automoderator() if as_team else actor, body)):
        raise NotAllowed(_("That takes no new replies."))
    acts.explain_removal(thing, actor, str(reply.thing_id))
    if not isinstance(thing, Comment):
        acts.pin_comment(thing, reply, actor)
    return reply


@transaction.atomic
def set_pinned(*, actor: User, thing_id: ThingId, on: bool, into: Sequence[int] = ()) -> bool:
    """A post takes the first free slot of those in `into` or, with none free, the last of them."""
    thing = _moderated(actor, thing_id, lock=False)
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


def _moderated(actor: User, thing_id: ThingId, *, lock: bool = True) -> Thing:
    _authorise(actor, thing := find_thing(actor, thing_id, lock=lock))
    return thing


def _authorise(actor: User, thing: Thing) -> None:
    require_permission(actor, Permission.POSTS, thing.community_id)
    throttle("moderate", actor.pk)


def _approve(thing: Thing, actor: User, note: str) -> bool:
    if thing.status == Status.REMOVED:  # so that a slip of the thumb leaves nothing behind
        withdraw_letters(thing.author_id, reverse("thing", args=[thing.thing_id]))
    return acts.approve(thing, actor, note=note)
