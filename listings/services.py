"""Keeps the ranked sets in step with PostgreSQL."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from communities.models import OPEN_TO_READ
from core import sql
from listings import ranked_sets, rising
from listings.models import Rising
from listings.ranked_sets import WRITERS_LOCK, RankedSet
from listings.rankings import KEPT_IN_REDIS, WINDOWS, with_rising
from posts.content import Status
from posts.models import Post

BATCH_SIZE = 500
# Several sweeps long, so that a missed one leaves nothing behind.
SWEPT_SPAN = timedelta(minutes=5)


def rerank(post_ids: Iterable[int]) -> None:
    ids = sorted(set(post_ids))
    for start in range(0, len(ids), BATCH_SIZE):
        _rerank_batch(ids[start : start + BATCH_SIZE])


@transaction.atomic
def forget_rankings(community_ids: Iterable[int]) -> None:
    sql.lock(WRITERS_LOCK)
    ranked_sets.drop(community_ids)


def sweep() -> None:
    """Rerank the posts that time alone has moved: young ones, and those just past the edge of a window."""
    now = timezone.now()
    moved = Q(created_at__gt=now - rising.MAX_AGE)
    for age in filter(None, WINDOWS.values()):
        moved |= Q(created_at__range=(now - age - SWEPT_SPAN, now - age))
    posts = Post.objects.filter(moved, status=Status.VISIBLE)
    rerank([*posts.values_list("pk", flat=True), *Rising.objects.values_list("pk", flat=True)])
    ranked_sets.drop_thin()


@transaction.atomic
def _rerank_batch(ids: list[int]) -> None:
    sql.lock(WRITERS_LOCK)
    rising.refresh(ids)
    columns = ("status", "created_at", "hot", "score", "controversy", "community__access")
    now = timezone.now()
    changes: defaultdict[RankedSet, dict[int, float | None]] = defaultdict(dict)
    for post in with_rising(Post.objects.filter(pk__in=ids)).select_related("community").only(*columns):
        for ranking in KEPT_IN_REDIS:
            value = ranking.value_of(post, now)
            changes[RankedSet(post.community_id, ranking)][post.pk] = value
            changes[RankedSet(None, ranking)][post.pk] = (
                value if post.community.access in OPEN_TO_READ else None
            )
    ranked_sets.update(changes)
