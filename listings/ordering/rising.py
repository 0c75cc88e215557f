"""The one ranking that changes with the clock, and so cannot be a generated column."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from django.utils import timezone

from comments.models import Comment
from core.ids import Kind
from listings.models import Rising
from posts.content import Status
from posts.models import Post
from votes.models import Vote

HOUR = timedelta(hours=1)
MAX_AGE = 12 * HOUR


def refresh(post_ids: Collection[int]) -> None:
    now = timezone.now()
    upvotes = Vote.objects.filter(
        kind=Kind.POST, thing_id=OuterRef("pk"), dir=1, counts=True, cast_at__gt=now - HOUR
    )
    comments = Comment.objects.filter(post=OuterRef("pk"), status=Status.VISIBLE, created_at__gt=now - HOUR)
    young = Post.objects.filter(pk__in=post_ids, created_at__gt=now - MAX_AGE)
    activities = young.values_list("pk", "created_at", 2 * _count(upvotes) + 3 * _count(comments))
    scores = [
        Rising(post_id=pk, score=activity / (max((now - born) / HOUR, 0) + 0.5) ** 1.5, until=born + MAX_AGE)
        for pk, born, activity in activities
        if activity
    ]
    Rising.objects.filter(post__in={*post_ids} - {row.post_id for row in scores}).delete()
    Rising.objects.bulk_create(
        scores, update_conflicts=True, unique_fields=["post"], update_fields=["score", "until"]
    )


def with_rising(posts: QuerySet[Post]) -> QuerySet[Post]:
    """By key: for a join, PostgreSQL would read every rising post on the site."""
    return posts.annotate(rising=Subquery(Rising.objects.filter(post=OuterRef("pk")).values("score")))


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func(template="COUNT(*)", output_field=IntegerField())))
