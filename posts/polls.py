"""Polls: one vote for each person, which cannot be changed once it has shown them the results."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.models import User
from communities.restrictions import require_unbanned
from core.caches.invalidation import expire
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from core.text import tidy_line
from posts.content import Status
from posts.models import Poll, PollOption, PollVote, Post, post_tag
from posts.selectors import find_post

OPTIONS = range(2, 7)
DAYS = range(1, 31)
USUAL_DAYS = 3
MAX_OPTION = 120


def checked_options(options: Sequence[str], days: int = USUAL_DAYS) -> list[str]:
    """Empty ones are rows of the form that were not needed."""
    texts = [text for text in map(tidy_line, options) if text]
    if any(len(text) > MAX_OPTION for text in texts):
        raise ValidationError(_("An option can have up to {most} characters.").format(most=MAX_OPTION))
    if len(texts) not in OPTIONS:
        raise ValidationError(_("A poll has 2 to 6 options."))
    if len({text.casefold() for text in texts}) < len(texts):
        raise ValidationError(_("Two of the options are the same."))
    if days not in DAYS:
        raise ValidationError(_("A poll can run for 1 to 30 days."))
    return texts


def open_poll(post: Post, options: Sequence[str], days: int = USUAL_DAYS) -> None:
    poll = Poll.objects.create(post=post, closes_at=post.created_at + timedelta(days=days))
    PollOption.objects.bulk_create(PollOption(poll=poll, text=text) for text in checked_options(options))


@transaction.atomic
def vote_in_poll(*, actor: User, post_id: int, option_id: int) -> None:
    post = find_post(actor, post_id, lock=True)  # or its deletion could take the options away meanwhile
    require_unbanned(actor, post.community_id)
    if post.status != Status.VISIBLE:
        raise post.refusal_for_status()
    if not (poll := post.shown_poll):
        raise NotFound(_("That post is not a poll."))
    if option_id not in {option.pk for option in poll.options}:
        raise ValidationError({"option_id": _("That is not one of this poll's options.")})
    throttle("vote", actor.pk)
    vote, is_new = PollVote.objects.get_or_create(
        poll_id=post.pk, user=actor, defaults={"option_id": option_id}
    )
    if vote.option_id != option_id:
        raise NotAllowed(_("You have already voted in this poll."))
    if is_new:
        if poll.is_closed or post.is_archived:
            raise NotAllowed(_("This poll has closed."))
        count_votes(option_id, post.pk, 1)


def count_votes(option_id: int, post_id: int, change: int) -> None:
    PollOption.objects.filter(pk=option_id).update(votes=F("votes") + change)
    expire(post_tag(post_id))
