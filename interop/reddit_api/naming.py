"""What can follow `/r/`: a name, `a+b`, `all`, `popular`, or `mod` for those that the caller moderates."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities.models import Community, Permission
from communities.selectors import find_moderated_community, moderated_by, with_standing
from communities.standing import standing_of
from interop.reddit_api.calls import Call
from listings.scopes import Scope, feed_scope, moderated_scope, named_scope

MINE = "mod"
MOST_NAMED = 100


def scope_named(call: Call, name: str | None) -> Scope:
    if name is None:
        return feed_scope(call.viewer)
    if name.lower() == MINE:
        return moderated_scope(call.actor)
    return named_scope(call.viewer, name, flair=call.line("flair"))


def moderated(call: Call, name: str, permission: Permission | None = None) -> list[Community]:
    if name.lower() == MINE:
        standing = standing_of(call.actor)
        own = [with_standing(community, standing) for community in moderated_by(call.actor, call.actor)]
        return [one for one in own if one.is_moderated and permission in {None, *one.permissions}]
    if len(names := set(filter(None, name.split("+")))) > MOST_NAMED:
        raise ValidationError({"sr": _("Give up to {most:,} at a time.").format(most=MOST_NAMED)})
    return [find_moderated_community(call.viewer, one, permission) for one in names]
