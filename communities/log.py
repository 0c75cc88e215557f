from accounts.models import User
from communities.models import ModAction, ModLogEntry
from core.ids import ThingId


def record(
    actor: User,
    community_id: int | None,
    action: ModAction,
    *,
    user_id: int | None = None,
    thing_id: ThingId | None = None,
    details: str = "",
) -> None:
    """Add to a community's mod log or, with none, to the site's."""
    ModLogEntry.objects.create(
        community_id=community_id,
        actor=actor,
        action=action,
        target_user_id=user_id,
        target_thing=str(thing_id or ""),
        details=details,
    )


def record_account_edit(actor: User, user: User, details: str) -> None:
    record(actor, None, ModAction.EDIT_ACCOUNT, user_id=user.pk, details=details)
