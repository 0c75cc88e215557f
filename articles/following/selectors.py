from django.db.models import QuerySet

from accounts.models import User, Viewer, user_tag
from articles.models import Follow
from core.caches.caching import Cache

FOLLOWERS: Cache[int] = Cache("followers", seconds=300, shared=True)


def follows_of(reader: User) -> QuerySet[Follow]:
    return Follow.objects.filter(follower=reader).select_related("writer")


def is_following(viewer: Viewer, writer_id: int) -> bool:
    return bool(viewer.pk and Follow.objects.filter(follower=viewer.pk, writer=writer_id).exists())


def follower_count(writer_id: int) -> int:
    return FOLLOWERS.get(writer_id, Follow.objects.filter(writer=writer_id).count, tag=user_tag(writer_id))
