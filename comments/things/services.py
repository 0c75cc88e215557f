from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from comments import services as comments
from comments.things.selectors import Thing, find_thing, post_of
from communities.restrictions import require_unbanned
from communities.standing import standing_of
from core.ids import Kind, ThingId
from core.ratelimits import throttle
from posts import services as posts
from posts.authorship import require_author
from posts.content import Status
from posts.models import Post
from posts.visibility import is_whole
from votes.models import Shelf
from votes.services import cast_vote, set_bookmark


def vote(*, actor: User, thing_id: ThingId, direction: int) -> None:
    if direction not in {1, 0, -1}:
        raise ValidationError({"dir": _("Use 1, 0 or -1.")})
    thing = find_thing(actor, thing_id)
    comments.require_unarchived(post_of(thing))
    if direction and not is_whole(thing, standing_of(actor)):
        raise thing.refusal_for_status()
    if direction:
        require_unbanned(actor, thing.community_id)
    throttle("vote", actor.pk)
    cast_vote(voter=actor, thing=thing, direction=direction)


def bookmark(*, actor: User, thing_id: ThingId, shelf: Shelf, marked: bool) -> None:
    """Taking one off needs no right to see the thing, which may have been lost since."""
    if marked:
        if not is_whole(thing := find_thing(actor, thing_id), standing_of(actor)):
            raise thing.refusal_for_status()
        if shelf == Shelf.MUTED:
            require_author(thing, actor)
    throttle("edit", actor.pk)
    set_bookmark(user=actor, thing_id=thing_id, shelf=shelf, marked=marked)


def edit(*, actor: User, thing_id: ThingId, body: str) -> None:
    if thing_id.kind == Kind.POST:
        posts.edit_post(actor=actor, post_id=thing_id.pk, body=body)
    else:
        comments.edit_comment(actor=actor, comment_id=thing_id.pk, body=body)


def delete(*, actor: User, thing_id: ThingId) -> None:
    if thing_id.kind == Kind.POST:
        posts.delete_post(actor=actor, post_id=thing_id.pk)
    else:
        comments.delete_comment(actor=actor, comment_id=thing_id.pk)


def set_status(thing: Thing, status: Status, *, actor: User) -> None:
    if isinstance(thing, Post):
        posts.set_post_status(thing, status)
    else:
        comments.set_comment_status(thing, status, actor=actor)
