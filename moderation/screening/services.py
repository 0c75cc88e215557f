from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.log import record
from communities.models import ModAction, Permission
from communities.selectors import find_moderated_community
from core.caches.invalidation import invalidate
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import NotAllowed
from moderation.screening.models import Action, Screen, Sensitivity, Tuning, tuning_tag
from moderation.screening.selectors import load_settings
from moderation.screening.suspicions import DEFAULTS

MILDEST_FIRST: dict[str, list[str]] = {
    "action": [Action.OFF, Action.FLAG, Action.HOLD_WORST, Action.HOLD],
    "sensitivity": [Sensitivity.LOW, Sensitivity.NORMAL, Sensitivity.HIGH],
}


@transaction.atomic
def tune(*, actor: User, name: str, changes: Mapping[str, Mapping[str, str]]) -> None:
    """`changes` gives an `action`, a `sensitivity` or both for any of the screens."""
    community = find_moderated_community(actor, name, Permission.CONFIG)
    throttle("moderate", actor.pk)
    sql.lock(tag := tuning_tag(community.pk))
    current, logged = load_settings(community.pk), []
    for screen, change in changes.items():
        before = current[Screen(screen)]._asdict()
        if community.profile_of_id and not actor.is_staff and _relaxes(Screen(screen), before, change):
            raise NotAllowed(
                _("On a profile, only the site's staff can turn a screen off or below its default.")
            )
        if (after := {**before, **change}) != before:
            logged.append(str(Tuning.objects.update_or_create(after, community=community, screen=screen)[0]))
    if logged:
        invalidate(tag)
        record(actor, community.pk, ModAction.EDIT_SCREENING, details="; ".join(logged))


def _relaxes(screen: Screen, before: Mapping[str, str], change: Mapping[str, str]) -> bool:
    """To below both the default and what it was."""
    floors = before, DEFAULTS[screen]._asdict()
    return any(
        all(order.index(change[dial]) < order.index(floor[dial]) for floor in floors)
        for dial, order in MILDEST_FIRST.items()
        if dial in change
    )
