"""What site staff do to the site as a whole. Each act is in the mod log, with no community."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from communities.models import ModAction, ModLogEntry
from core import events
from core.models import OutboxEvent
from core.refusals import NotAllowed


@transaction.atomic
def set_standing(*, actor: User, user_id: int, flag: str, value: bool) -> None:
    """Turn `is_active` or `is_staff` on or off."""
    user = User.objects.select_for_update(no_key=True).get(pk=user_id)
    if not (actor.is_superuser or (actor.is_staff and flag == "is_active" and not user.is_staff)):
        raise NotAllowed("Only an administrator can change who is staff, or change a staff account.")
    if user == actor or user.is_imported:
        raise NotAllowed(f"{user} was left as it is: that is your own account, or an imported author.")
    if getattr(user, flag) != value:
        setattr(user, flag, value)
        user.save(update_fields=[flag])
        details = f"{flag.removeprefix('is_')}: {'yes' if value else 'no'}"
        ModLogEntry.objects.create(
            actor=actor, action=ModAction.EDIT_ACCOUNT, target_user=user, details=details
        )


@transaction.atomic
def replay_events(*, actor: User, parked: QuerySet[OutboxEvent]) -> int:
    if not actor.is_staff:
        raise NotAllowed("Only site staff can replay events.")
    if count := events.replay(parked):
        ModLogEntry.objects.create(actor=actor, action=ModAction.REPLAY_EVENTS, details=f"events: {count}")
    return count
