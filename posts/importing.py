"""Bulk writes for an archive. No rule is applied and nobody is notified."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from core.events import publish
from posts.content import Content
from posts.events import PostsImported
from posts.models import Post
from votes.models import Delta


@transaction.atomic
def insert_posts(posts: Sequence[Post]) -> None:
    Post.objects.bulk_create(posts)
    credit_authors(posts)
    for community_id in {post.community_id for post in posts}:
        publish(PostsImported(community_id))


def credit_authors(items: Sequence[Content]) -> None:
    karma: Counter[tuple[int, int]] = Counter()
    for item in items:
        if item.author_id:
            karma[item.thing_kind, item.author_id] += item.base_ups - item.base_downs
    Delta.objects.bulk_create(
        Delta(kind=kind, author_id=pk, karma=points) for (kind, pk), points in karma.items()
    )
