"""A moderator's lists of posts and comments, newest first. The caller has checked who is asking."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from comments.models import Comment
from core.cursors import Order
from core.ids import Kind
from listings.selections import BY_LISTING, Selection
from moderation.models import Case
from moderation.queue.selectors import KINDS
from posts.content import HIDDEN, Status
from posts.models import Post


def waiting(communities: Collection[int], which: Q | None = None) -> Selection:
    """By when each entered the queue, so that a report on an old post comes first."""
    cases = Case.objects.filter(which or Q(), community__in=communities, is_open=True)

    def among(rows: QuerySet[Any], theirs: QuerySet[Case], column: str, **same: OuterRef) -> Any:
        opened = Subquery(Case.objects.filter(**same).values("opened_at"))
        return rows.filter(pk__in=theirs.values(column)).annotate(listed_at=opened)

    on_post: dict[str, Any] = {"post": OuterRef("pk"), "comment": None}
    posts = among(Post.objects.all(), cases.filter(comment=None), "post", **on_post)
    comments = among(Comment.objects.all(), cases, "comment", post=OuterRef("post"), comment=OuterRef("pk"))
    return Selection({Kind.POST: posts, Kind.COMMENT: comments}, BY_LISTING)


def reported(communities: Collection[int]) -> Selection:
    return waiting(communities, KINDS["reported"] | KINDS["flagged"])


def hidden(communities: Collection[int]) -> Selection:
    return Selection(_both(Q(community__in=communities, status__in=HIDDEN)))


def edited(communities: Collection[int]) -> Selection:
    changed = Q(community__in=communities, edited_at__isnull=False) & ~Q(status=Status.DELETED)
    return Selection(_both(changed), Order("edited_at", datetime))


def undecided(communities: Collection[int]) -> Selection:
    decided = Case.objects.filter(post=OuterRef("pk"), comment=None).exclude(decision="")
    posts = Post.objects.filter(~Exists(decided), community__in=communities, status=Status.VISIBLE)
    return Selection({Kind.POST: posts})


def _both(condition: Q) -> dict[Kind, QuerySet[Any]]:
    return {Kind.POST: Post.objects.filter(condition), Kind.COMMENT: Comment.objects.filter(condition)}
