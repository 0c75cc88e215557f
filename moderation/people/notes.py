from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from communities.log import record
from communities.models import Community, ModAction, ModLogEntry, Permission
from communities.selectors import find_moderated_community
from core.ids import ThingId
from core.ratelimits import throttle
from core.refusals import NotFound
from core.text import checked, tidy_line
from moderation.models import UserNote


def notes_on(user: User, community: Community) -> QuerySet[UserNote]:
    """The whole team may read them."""
    return UserNote.objects.filter(community=community, user=user).select_related("author").order_by("-pk")


def acts_on(user: User, community: Community) -> QuerySet[ModLogEntry]:
    """What the log has on them, for those who read it along with the notes."""
    entries = ModLogEntry.objects.filter(community=community, target_user=user, among_notes=True)
    return entries.exclude(action__in=[ModAction.ADD_NOTE, ModAction.DELETE_NOTE, ModAction.MODMAIL])


@transaction.atomic
def add_note(
    *, actor: User, name: str, username: str, text: str, label: str = "", thing_id: ThingId | None = None
) -> UserNote:
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    text = checked(tidy_line(text), field="text", limit=1000, required=True)
    throttle("moderate", actor.pk)
    record(actor, community.pk, ModAction.ADD_NOTE, user_id=user.pk)
    about = {"label": label, "thing": str(thing_id or "")}
    return UserNote.objects.create(community=community, user=user, author=actor, text=text, **about)


@transaction.atomic
def delete_note(*, actor: User, name: str, username: str, note_id: int) -> None:
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    throttle("moderate", actor.pk)
    if not notes_on(user, community).filter(pk=note_id).delete()[0]:
        raise NotFound(_("There is no such note."))
    record(actor, community.pk, ModAction.DELETE_NOTE, user_id=user.pk)


@transaction.atomic
def dismiss_act(*, actor: User, name: str, username: str, entry_id: int) -> None:
    """It leaves `acts_on`, and stays in the log."""
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    throttle("moderate", actor.pk)
    if not acts_on(user, community).filter(pk=entry_id).update(among_notes=False):
        raise NotFound(_("There is no such note."))
    record(actor, community.pk, ModAction.DELETE_NOTE, user_id=user.pk)
