from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User, user_tag
from accounts.selectors import find_user, require_local
from articles.models import Follow
from core.caches.invalidation import expire
from core.ratelimits import throttle
from core.refusals import NotAllowed

MOST_FOLLOWED = 5000


@transaction.atomic
def set_following(*, actor: User, username: str, following: bool) -> None:
    """The follower's list in Redis needs no word of this: see `feed`."""
    writer, follows = find_user(username), Follow.objects.filter(follower=actor)
    throttle("edit", actor.pk)
    if not following:
        follows.filter(writer=writer).delete()
    elif require_local(writer) == actor:
        raise ValidationError({"username": _("You cannot follow yourself.")})
    elif follows.get_or_create(follower=actor, writer=writer)[1] and follows.count() > MOST_FOLLOWED:
        raise NotAllowed(_("You can follow up to {most:,} writers.").format(most=MOST_FOLLOWED))
    expire(user_tag(writer.pk))
