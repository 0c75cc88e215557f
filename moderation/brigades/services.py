from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.log import record
from communities.models import ModAction
from core.ratelimits import throttle
from core.validation import Problems
from moderation.brigades import incidents
from moderation.brigades.models import FEWEST_ACCOUNTS, Tuning
from moderation.brigades.selectors import find_incident, find_tuning

RANGES = {"min_accounts": (FEWEST_ACCOUNTS, 100), "new_days": (1, 30)}


@transaction.atomic
def undo_incident(*, actor: User, name: str, incident_id: int) -> None:
    incident = find_incident(actor, name, incident_id)
    throttle("moderate", actor.pk)
    incidents.undo(incident, actor)


@transaction.atomic
def tune(*, actor: User, name: str, **changes: Any) -> Tuning:
    community_id, problems = find_tuning(actor, name).pk, Problems()
    for field, (least, most) in RANGES.items():
        with problems.of(field):
            if not least <= changes.get(field, least) <= most:
                raise ValidationError(
                    _("Use a number from {least} to {most}.").format(least=least, most=most)
                )
    problems.raise_if_any()
    throttle("moderate", actor.pk)
    tuning = Tuning.objects.select_for_update().get_or_create(community_id=community_id)[0]
    if any(getattr(tuning, field) != value for field, value in changes.items()):
        for field, value in changes.items():
            setattr(tuning, field, value)
        tuning.save()
        # A mod log can be public, and the thresholds would tell a brigade what to stay under.
        details = _("Vote brigades: on") if tuning.enabled else _("Vote brigades: off")
        record(actor, community_id, ModAction.EDIT_SCREENING, details=details)
    return tuning
