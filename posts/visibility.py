"""The one gate for reading posts and comments.

A row in a community that the viewer cannot read does not exist for them. Any other row is either
whole or a placeholder, and `posts.shown` blanks the placeholders.
"""

from typing import TypeVar, cast

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Q, QuerySet

from accounts.models import User, Viewer
from communities.selectors import as_flag, moderated_by, readable_by
from core.refusals import NotFound
from posts.content import HIDDEN, Content, Status
from votes.selectors import with_own_votes

C = TypeVar("C", bound=Content)


def whole_for(viewer: Viewer) -> Q:
    whole = Q(status=Status.VISIBLE)
    if isinstance(viewer, User):
        whole |= Q(status__in=HIDDEN) & (Q(author=viewer) | moderated_by(viewer, "community__"))
    return whole


def within_reach(rows: QuerySet[C], viewer: Viewer) -> QuerySet[C]:
    flags = {
        "is_whole": as_flag(whole_for(viewer)),
        "is_moderated": as_flag(moderated_by(viewer, "community__")),
    }
    return cast("QuerySet[C]", rows.filter(readable_by(viewer, "community__")).annotate(**flags))


def as_seen_by(rows: QuerySet[C], viewer: Viewer) -> QuerySet[C]:
    """The rows within the viewer's reach, with all that is needed to show them."""
    return with_own_votes(within_reach(rows, viewer), viewer).select_related("author")


def the_one(rows: QuerySet[C], pk: int, *, lock: bool = False) -> C:
    try:
        return (rows.select_for_update(of=["self"], no_key=True) if lock else rows).get(pk=pk)
    except ObjectDoesNotExist:
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}.") from None
