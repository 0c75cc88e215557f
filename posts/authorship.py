"""What an author can do to their own post or comment."""

from django.utils import timezone

from accounts.models import User
from core.api.idempotency import forget_answer
from core.ratelimits import throttle
from core.refusals import NotAllowed
from posts.content import Content, Status


def require_author(item: Content, actor: User) -> None:
    if item.author_id != actor.pk:
        raise NotAllowed("Only its author can change this.")


def revise(item: Content, *, actor: User, body: str) -> None:
    require_author(item, actor)
    item.set_body(body)
    throttle("edit", actor.pk)
    item.render_body()
    # Checked in the statement itself, so that an edit racing a deletion cannot bring text back.
    undeleted = type(item)._base_manager.filter(pk=item.pk).exclude(status=Status.DELETED)
    changes = {"body": item.body, "body_html": item.body_html, "edited_at": timezone.now()}
    if not (undeleted.exclude(body=item.body).update(**changes) or undeleted.exists()):
        raise NotAllowed("This has been deleted, so it cannot be edited.")


def erase(item: Content, *, actor: User, fields: tuple[str, ...] = ()) -> None:
    """Deleted text is gone from the database too; the row stays, to hold the replies."""
    require_author(item, actor)
    throttle("edit", actor.pk)
    fields = ("body", "body_html", "removal_reason", *fields)
    for field in fields:
        setattr(item, field, "")
    item.save(update_fields=fields)
    forget_answer(caller=actor.pk, created=item.thing_id)
