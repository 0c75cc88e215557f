from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from comments.things.selectors import Thing, find_thing
from communities.restrictions import require_unbanned, require_unmuted
from communities.rules import cited_rule, rule_titled
from communities.standing import standing_of
from core.ids import ThingId
from core.postgres import sql
from core.ratelimits import throttle
from moderation import cases
from moderation.models import Flag, Source
from moderation.services import checked_reason, community_of
from posts.content import Status
from posts.screening import Occasion, screened


def reportable(actor: User, thing_id: ThingId, *, lock: bool = False) -> Thing:
    thing = find_thing(actor, thing_id, lock=lock)
    require_unbanned(actor, thing.community_id)
    require_unmuted(actor, thing.community_id)
    if thing.status != Status.VISIBLE:
        raise thing.refusal_for_status()
    return thing


@transaction.atomic
def report(*, actor: User, thing_id: ThingId, reason: str = "", rule: str = "") -> None:
    """A person's first report of an item stands, and any later one changes nothing.

    A moderator's replaces their last, since it may be a command to a bot.
    """
    # Reports take turns, so that a rule which counts them sees every number once.
    sql.lock(f"reports of {thing_id}")
    community = community_of(thing := reportable(actor, thing_id))
    rule, reason = cited_rule(community, rule), checked_reason(reason)
    if not rule and (rule := rule_titled(community, reason)):
        reason = ""
    if not (rule or reason):
        raise ValidationError({"reason": ValidationError(_("Choose a rule, or say what is wrong."), "empty")})
    throttle("report", actor.pk)
    case, is_on_team = cases.case_of(thing), thing.community_id in standing_of(actor).moderated
    if case and not is_on_team and case.flags.filter(reporter=actor).exists():
        return
    said = Flag(source=Source.REPORT, reporter=actor, rule=rule, explanation=reason, weight=1)
    if case and case.ignores_reports and not is_on_team:
        said.case, said.is_open = case, False
        said.save()
        return
    with screened(thing, Occasion.REPORT):
        said.case = cases.opened(reportable(actor, thing_id, lock=True))
        said.case.flags.filter(reporter=actor).delete()
        said.save()
