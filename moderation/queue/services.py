from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from django.core.exceptions import ValidationError

from accounts.models import User
from core.ids import ThingId
from core.refusals import Refusal
from moderation import services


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


def decide(*, actor: User, thing_id: ThingId, action: str, reason: str = "", rule: str = "") -> bool:
    if action == Action.APPROVE:
        return services.approve(actor=actor, thing_id=thing_id, reason=reason)
    return services.remove(
        actor=actor, thing_id=thing_id, reason=reason, rule=rule, spam=action == Action.SPAM
    )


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
