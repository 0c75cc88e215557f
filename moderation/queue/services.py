from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from comments.things.selectors import find_thing
from communities.models import Permission
from communities.selectors import require_permission
from core.ids import ThingId
from core.refusals import NotAllowed, Refusal
from moderation import services
from moderation.cases import case_of
from moderation.models import Decision


class Action(StrEnum):
    APPROVE = "approve"
    REMOVE = "remove"
    SPAM = "spam"


class Refused(NamedTuple):
    thing_id: ThingId
    detail: str


class Outcome(NamedTuple):
    changed: int
    refused: list[Refused]


class AlreadyDecided(NotAllowed):
    pass


DECISIONS = {Action.APPROVE: Decision.APPROVED, Action.REMOVE: Decision.REMOVED, Action.SPAM: Decision.SPAM}


@transaction.atomic
def decide(
    *, actor: User, thing_id: ThingId, action: str, reason: str = "", rule: str = "", overrule: bool = False
) -> bool:
    """A whole team sees the same entry first, so only with `overrule` does one undo another's decision."""
    thing = find_thing(actor, thing_id, lock=True)
    require_permission(actor, Permission.POSTS, thing.community_id)
    case = case_of(thing)
    if case and case.decision and not (case.is_open or overrule):
        if case.decision == DECISIONS[Action(action)]:
            return False
        message = _("That has already been decided by u/{name}: {decision}.")
        raise AlreadyDecided(message.format(name=case.decided_by, decision=case.get_decision_display()))
    if action == Action.APPROVE:
        return services.approve(actor=actor, thing_id=thing_id, reason=reason)
    spam = action == Action.SPAM
    return services.remove(actor=actor, thing_id=thing_id, reason=reason, rule=rule, spam=spam)


def decide_many(
    *, actor: User, thing_ids: Sequence[ThingId], action: str, reason: str = "", rule: str = ""
) -> Outcome:
    """Each in a transaction of its own, so that one refusal stops no other."""
    changed, refused, reason = 0, [], services.checked_reason(reason)
    for thing_id in dict.fromkeys(thing_ids):
        try:
            changed += decide(actor=actor, thing_id=thing_id, action=action, reason=reason, rule=rule)
        except Refusal as refusal:
            refused.append(Refused(thing_id, refusal.message))
        except ValidationError as error:
            refused.append(Refused(thing_id, " ".join(error.messages)))
    return Outcome(changed, refused)
