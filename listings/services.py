"""Keeps the ranked sets in step with PostgreSQL."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from communities.standing import IN_OPEN_COMMUNITY
from core.caches.invalidation import expire
from core.postgres import sql
from listings.models import Rising
from listings.ordering import ranked_sets, rising
from listings.ordering.ranked_sets import WRITERS_LOCK, RankedSet
from listings.ordering.rankings import KEPT_IN_REDIS, RANKINGS_TAG, RISING, WINDOWED_SORTS, WINDOWS, Ranking
from posts.content import Status
from posts.models import Post

BATCH_SIZE = 500
# Several sweeps long, so that a missed one leaves nothing behind.
SWEPT_SPAN = timedelta(minutes=5)


def rerank(post_ids: Iterable[int], rankings: Sequence[Ranking] = KEPT_IN_REDIS) -> None:
    ids = sorted(set(post_ids))
    for start in range(0, len(ids), BATCH_SIZE):
        _rerank_batch(ids[start : start + BATCH_SIZE], rankings)


@transaction.atomic
def forget_rankings(community_ids: Iterable[int]) -> None:
    sql.lock(WRITERS_LOCK)
    ranked_sets.drop(community_ids)
    expire(RANKINGS_TAG)


def sweep() -> None:
    """Rerank the posts that time alone has moved: those just past the edge of a window, and young ones."""
    now, ids = timezone.now(), Post.objects.filter(status=Status.VISIBLE).values_list("pk", flat=True)
    for window, age in WINDOWS.items():
        if age:
            leaving = ids.filter(created_at__range=(now - age - SWEPT_SPAN, now - age))
            rerank(leaving, [Ranking(sort, window) for sort in WINDOWED_SORTS])
    too_old = Rising.objects.filter(until__lte=now).values_list("pk", flat=True)
    rerank([*ids.filter(created_at__gt=now - rising.MAX_AGE), *too_old], [RISING])
    ranked_sets.drop_thin()


@transaction.atomic
def _rerank_batch(ids: list[int], rankings: Sequence[Ranking]) -> None:
    sql.lock(WRITERS_LOCK)
    if RISING in rankings:
        rising.refresh(ids)
    posts = rising.with_rising(Post.objects.filter(pk__in=ids)).annotate(is_open=IN_OPEN_COMMUNITY)
    now = timezone.now()
    changes: defaultdict[RankedSet, dict[int, float | None]] = defaultdict(dict)
    for post in posts.only("community", "status", "created_at", "hot", "score", "controversy"):
        for ranking in rankings:
            value = ranking.value_of(post, now)
            changes[RankedSet(post.community_id, ranking)][post.pk] = value
            changes[RankedSet(None, ranking)][post.pk] = value if post.is_open else None
    ranked_sets.update(changes)
    expire(RANKINGS_TAG)
