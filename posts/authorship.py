"""What an author can do to their own post or comment."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from communities.restrictions import require_unbanned
from core.api.idempotency import forget_answer
from core.ratelimits import throttle
from core.refusals import NotAllowed
from posts.content import Content, Status
from posts.models import Post
from posts.screening import Occasion, screened


def require_author(item: Content, actor: User) -> None:
    if item.author_id != actor.pk:
        raise NotAllowed(_("Only its author can change this."), code="not_author")


def preview(*, actor: User, body: str) -> SafeString:
    (draft := Post()).set_body(body)
    throttle("edit", actor.pk)
    draft.render_body()
    return SafeString(draft.body_html)


def throttle_if_long(actor: User, text: str) -> None:
    """Before rendering what is longer than any post, which can take seconds."""
    if len(text) > Post.body_limit:
        throttle("long_page", actor.pk)


def revise(item: Content, *, actor: User, body: str) -> None:
    with revising(item, actor=actor, body=body):
        pass


@contextmanager
def revising(item: Content, *, actor: User, body: str) -> Iterator[None]:
    """What the block writes is part of the edit, and comes before whatever screening does about it."""
    require_author(item, actor)
    require_unbanned(actor, item.community_id)
    before = item.body
    item.set_body(body)
    throttle("edit", actor.pk)
    item.render_body()
    item.edited_at = timezone.now()
    # Checked in the statement itself, so that an edit racing a deletion cannot bring text back.
    undeleted = type(item)._base_manager.filter(pk=item.pk).exclude(status=Status.DELETED)
    changes = {"body": item.body, "body_html": item.body_html, "edited_at": item.edited_at}
    with screened(item, Occasion.EDIT) if item.body != before else nullcontext():
        if not (undeleted.exclude(body=item.body).update(**changes) or undeleted.exists()):
            raise NotAllowed(_("This has been deleted, so it cannot be edited."))
        yield


def erase(item: Content, *, fields: tuple[str, ...] = ()) -> None:
    """Deleted text is gone from the database too; the row stays, to hold the replies."""
    fields = ("body", "body_html", "removal_reason", *fields)
    for name in fields:
        setattr(item, name, item._meta.get_field(name).get_default())  # type: ignore[union-attr]
    item.save(update_fields=fields)
    forget_answer(caller=item.author_id or 0, created=item.thing_id)
