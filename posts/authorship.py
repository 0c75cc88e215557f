"""What an author can do to their own post or comment. The caller has locked the row."""

from django.utils import timezone

from accounts.models import User
from core.ratelimits import throttle
from core.refusals import NotAllowed
from posts.content import Content, Status


def require_author(item: Content, actor: User) -> None:
    if item.author_id != actor.pk:
        raise NotAllowed("Only its author can change this.")


def revise(item: Content, *, actor: User, body: str) -> None:
    require_author(item, actor)
    if item.status == Status.DELETED:
        raise NotAllowed("This has been deleted, so it cannot be edited.")
    throttle("edit", actor.pk)
    before = item.body
    item.set_body(body)
    if item.body != before:
        item.edited_at = timezone.now()
        item.save(update_fields=["body", "body_html", "edited_at"])


def erase(item: Content, *, actor: User, fields: tuple[str, ...] = ()) -> None:
    """Deleted text is gone from the database too; only the row stays, to hold the replies."""
    require_author(item, actor)
    throttle("edit", actor.pk)
    fields = ("body", "body_html", *fields)
    for field in fields:
        setattr(item, field, "")
    item.save(update_fields=fields)
