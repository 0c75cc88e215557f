"""What the pages never show of a post or comment, and so is not kept with it."""

from collections.abc import Sequence

from django.db.models import Count

from communities.flair.worn import Worn, worn_by_id
from communities.models import UserFlair
from communities.standing import IN_OPEN_COMMUNITY
from listings.mixed import Item
from posts.content import Status
from posts.models import Post, PostKind
from posts.shown import ShownPost


class Details:
    """Of a batch of items, in at most four queries. A placeholder has none."""

    def __init__(self, items: Sequence[Item]) -> None:
        post_ids = [item.thing_id.pk for item in items if item.whole and isinstance(item, ShownPost)]
        # Flair with a class and no text is not shown, so every post and author has to be asked about.
        on_posts = dict(Post.objects.filter(pk__in=post_ids).values_list("pk", "flair"))
        worn_there = UserFlair.objects.filter(
            user__in={item.author.pk for item in items if item.author},
            community__in={item.community_id for item in items},
        )
        on_people = {(row.user_id, row.community_id): row.flair_id for row in worn_there}
        flair = worn_by_id([*on_posts.values(), *on_people.values()])
        self._on_posts = {pk: flair[flair_id] for pk, flair_id in on_posts.items() if flair_id in flair}
        self._on_people = {key: flair[flair_id] for key, flair_id in on_people.items() if flair_id in flair}
        copies = Post.objects.filter(
            IN_OPEN_COMMUNITY, original__in=post_ids, kind=PostKind.CROSSPOST, status=Status.VISIBLE
        )
        self.crossposts = dict(copies.values_list("original").annotate(Count("pk")))

    def post_flair(self, post: ShownPost) -> Worn:
        return self._on_posts.get(post.thing_id.pk, Worn())

    def author_flair(self, item: Item) -> Worn:
        return self._on_people.get((item.author.pk if item.author else 0, item.community_id), Worn())
