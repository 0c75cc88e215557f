from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from comments.things import find_thing, set_status
from communities.models import ModAction, ModLogEntry
from communities.standing import standing_of
from core.ids import Kind, ThingId
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line
from posts.content import Status

LOGGED_AS = {
    (Kind.POST, Status.REMOVED): ModAction.REMOVE_POST,
    (Kind.POST, Status.VISIBLE): ModAction.RESTORE_POST,
    (Kind.COMMENT, Status.REMOVED): ModAction.REMOVE_COMMENT,
    (Kind.COMMENT, Status.VISIBLE): ModAction.RESTORE_COMMENT,
}


def remove(*, actor: User, thing_id: ThingId, reason: str = "") -> bool:
    return _decide(actor, thing_id, Status.REMOVED, reason)


def restore(*, actor: User, thing_id: ThingId, reason: str = "") -> bool:
    return _decide(actor, thing_id, Status.VISIBLE, reason)


def require_moderator(*, moderated: bool) -> None:
    if not moderated:
        raise NotAllowed(_("Only this community's moderators can do that."))


@transaction.atomic
def _decide(actor: User, thing_id: ThingId, status: Status, reason: str) -> bool:
    """True if that changed anything. A repeat adds no log entry, and what its author deleted stays so."""
    thing = find_thing(actor, thing_id, lock=True)
    require_moderator(moderated=standing_of(actor).moderates(thing.community_id))
    reason = checked(tidy_line(reason), field="reason", limit=500)
    throttle("moderate", actor.pk)
    if thing.status in {status, Status.DELETED}:
        return False
    if status == Status.VISIBLE and thing.text_is_lost:
        raise NotAllowed(_("That was removed before it was imported, so there is no text to restore."))
    thing.removal_reason = reason if status == Status.REMOVED else ""
    thing.save(update_fields=["removal_reason"])
    set_status(thing, status, actor=actor)
    ModLogEntry.objects.create(
        community_id=thing.community_id,
        actor=actor,
        action=LOGGED_AS[thing_id.kind, status],
        target_user_id=thing.author_id,
        target_thing=str(thing_id),
        details=reason,
    )
    return True
