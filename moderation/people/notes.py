from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from communities.log import record
from communities.models import Community, ModAction, Permission
from communities.selectors import find_moderated_community
from core.ratelimits import throttle
from core.refusals import NotFound
from core.text import checked, tidy_line
from moderation.models import UserNote


def notes_on(user: User, community: Community) -> QuerySet[UserNote]:
    """The whole team may read them."""
    return UserNote.objects.filter(community=community, user=user).select_related("author").order_by("-pk")


@transaction.atomic
def add_note(*, actor: User, name: str, username: str, text: str) -> UserNote:
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    text = checked(tidy_line(text), field="text", limit=1000, required=True)
    throttle("moderate", actor.pk)
    record(actor, community.pk, ModAction.ADD_NOTE, user_id=user.pk)
    return UserNote.objects.create(community=community, user=user, author=actor, text=text)


@transaction.atomic
def delete_note(*, actor: User, name: str, username: str, note_id: int) -> None:
    community, user = find_moderated_community(actor, name, Permission.USERS), find_user(username)
    throttle("moderate", actor.pk)
    if not notes_on(user, community).filter(pk=note_id).delete()[0]:
        raise NotFound(_("There is no such note."))
    record(actor, community.pk, ModAction.DELETE_NOTE, user_id=user.pk)
