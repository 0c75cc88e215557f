"""The one gate for reading posts and comments.

A row in a community that the viewer cannot read does not exist for them. Any other row is either
whole or a placeholder, and `posts.shown` blanks the placeholders.
"""

from typing import TypeVar

from django.db.models import Q, QuerySet

from communities.standing import Standing
from posts.content import HIDDEN, Content, Status

C = TypeVar("C", bound=Content)


def is_whole(row: Content, standing: Standing) -> bool:
    if row.status not in HIDDEN:
        return row.status == Status.VISIBLE
    is_own = row.author_id is not None and row.author_id == standing.user_id
    return is_own or standing.moderates(row.community_id)


def whole_for(rows: QuerySet[C], standing: Standing) -> QuerySet[C]:
    """The rows that the viewer can read and that `is_whole` passes."""
    entitled = Q(author=standing.user_id or 0) | standing.moderatable("community__")
    whole = Q(status=Status.VISIBLE) | (Q(status__in=HIDDEN) & entitled)
    return rows.filter(standing.readable("community__"), whole)
