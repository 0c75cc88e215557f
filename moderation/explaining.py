"""Saying why something was removed, in a step after the removal, as Reddit's bots do."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from comments.models import Comment
from comments.things.selectors import Thing
from communities.rules import cited_rule
from core.ids import ThingId
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from inbox.letters import withdraw_letters
from moderation import acts, cases
from moderation.models import Decision
from moderation.modmail.services import write_as_team
from moderation.robot import automoderator
from moderation.services import checked_reason, community_of, moderated_thing, remove
from posts.content import Status


@transaction.atomic
def explain_removal(*, actor: User, thing_id: ThingId, rule: str = "", note: str = "") -> None:
    """Its author is told the rule, unless it is spam. The note is for the log alone."""
    thing, note = moderated_thing(actor, thing_id), checked_reason(note)
    if thing.status == Status.DELETED:  # its author was quicker
        return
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
    thing = moderated_thing(actor, thing_id)
    throttle("comment", actor.pk)
    if not (reply := acts.reply(thing, automoderator() if as_team else actor, body)):
        raise NotAllowed(_("That takes no new replies."))
    acts.explain_removal(thing, actor, str(reply.thing_id))
    if not isinstance(thing, Comment):
        acts.pin_comment(thing, reply, actor)
    _withdraw_bare_notice(thing)
    return reply


@transaction.atomic
def answer_privately(*, actor: User, thing_id: ThingId, subject: str, body: str) -> None:
    thing = moderated_thing(actor, thing_id)
    if not thing.author or thing.status == Status.DELETED:  # modmail would name whoever has deleted it
        raise NotFound(_("There is nobody with that name."), code="no_user")
    write_as_team(
        actor=actor, name=community_of(thing).name, to=thing.author.username, subject=subject, body=body
    )
    _withdraw_bare_notice(thing)


def _withdraw_bare_notice(thing: Thing) -> None:
    """It says that the moderators gave no reason."""
    if not thing.removal_reason:
        withdraw_letters(thing.author_id, reverse("thing", args=[thing.thing_id]))
