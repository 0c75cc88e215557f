from collections.abc import Iterator

from django.db.models import Count, F

from communities.models import Community, community_tag
from core.caches.invalidation import expire
from core.recount import Difference


def subscribers(*, repair: bool) -> Iterator[Difference]:
    wrong = Community.objects.annotate(counted=Count("subscription__user")).exclude(
        subscriber_count=F("counted")
    )
    for community in wrong:
        yield Difference(str(community), "subscribers", community.subscriber_count, community.counted)
        if repair:
            gap = community.counted - community.subscriber_count
            Community.objects.filter(pk=community.pk).update(subscriber_count=F("subscriber_count") + gap)
            expire(community_tag(community.name))
