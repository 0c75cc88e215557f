"""What site staff do to the site as a whole. Each act is in the mod log, with no community."""

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from accounts.models import SITE_TAG, SecondFactor, User
from accounts.security.links import RESET
from articles.pages.upkeep import follow_site
from communities.log import record, record_account_edit
from communities.models import ModAction
from core import events
from core.caches.invalidation import invalidate
from core.models import OutboxEvent
from core.refusals import NotAllowed
from core.text import tidy_line


@transaction.atomic
def set_account_flag(*, actor: User, user_id: int, flag: str, value: bool) -> None:
    """Turn `is_active` or `is_staff` on or off."""
    user = User.objects.select_for_update(no_key=True).get(pk=user_id)
    _require_authority(actor, user, administrators_only=flag == "is_staff")
    if getattr(user, flag) != value:
        setattr(user, flag, value)
        user.save(update_fields=[flag])
        record_account_edit(actor, user, f"{flag.removeprefix('is_')}: {'yes' if value else 'no'}")


def reset_secret(*, actor: User, user: User) -> str:
    _require_authority(actor, user)
    record_account_edit(actor, user, "reset link issued")
    return RESET.secret_for(user)


@transaction.atomic
def drop_second_factor(*, actor: User, user: User) -> None:
    """For someone who has lost both their app and their recovery codes."""
    _require_authority(actor, user, administrators_only=True)
    if SecondFactor.objects.filter(user=user).delete()[0]:
        record_account_edit(actor, user, "two-factor: no")


@transaction.atomic
def save_settings(*, actor: User, row: Model, changed: list[str]) -> None:
    """The site's own row, the allowance or an award, which the admin's form has checked."""
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can change this."))
    for field in changed:
        if isinstance(value := getattr(row, field), str):
            setattr(row, field, tidy_line(value))
    row.save()
    invalidate(SITE_TAG)
    follow_site()
    details = f"{row._meta.verbose_name} “{row}”: {', '.join(changed)}"
    record(actor, None, ModAction.EDIT_SITE, details=details)


@transaction.atomic
def replay_events(*, actor: User, parked: QuerySet[OutboxEvent]) -> int:
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can replay events."))
    if count := events.replay(parked):
        record(actor, None, ModAction.REPLAY_EVENTS, details=f"events: {count}")
    return count


def _require_authority(actor: User, user: User, *, administrators_only: bool = False) -> None:
    if not (actor.is_superuser or (actor.is_staff and not administrators_only and not user.is_staff)):
        raise NotAllowed(_("Only an administrator can do that, or change a staff account."))
    if user == actor or user.is_imported or user.is_erased or user.is_robot:
        message = _("{user} was left as it is: that is your own account, or one that nobody can log in to.")
        raise NotAllowed(message.format(user=user))
