"""The articles of the writers that a reader follows, newest first.

They come from the reader's list, merged with those that are not marked as `pushed`: the articles of writers
with many followers, and any that a worker has yet to reach. Below the list's floor, or without Redis, they
come from the database. What the reader may see is decided here, so nothing has to be taken off a list.
"""

from django.db.models import Count, QuerySet, Sum

from accounts.models import User
from articles.following import lists
from articles.models import Article, Follow
from articles.selectors import shown_page
from communities.standing import standing_of
from core.breakers import listings_breaker
from core.cursors import Page
from core.postgres import sql
from posts.content import Status
from posts.selectors import whole_posts
from posts.shown import ShownPost


def feed(reader: User, *, after: str | None, limit: int) -> Page[ShownPost]:
    follows = Follow.objects.filter(follower=reader)
    theirs = Article.objects.filter(writer__in=follows.values("writer"))
    posts = whole_posts(reader).filter(status=Status.VISIBLE)
    posts = posts.filter(nsfw=False) if standing_of(reader).hides_nsfw else posts
    if recent := _recent(reader, follows, theirs):
        page = shown_page(reader, posts.filter(sql.among(recent.ids)), after=after, limit=limit)
        if page.after or not recent.floor:
            return page
    return shown_page(reader, posts.filter(pk__in=theirs.values("pk")), after=after, limit=limit)


def _recent(reader: User, follows: QuerySet[Follow], theirs: QuerySet[Article]) -> lists.Listed | None:
    ids = theirs.order_by("-pk").values_list("pk", flat=True)
    # A new row has a new id, so this changes with every follow and unfollow.
    stamp = "{count} {sum}".format(**follows.aggregate(count=Count("pk"), sum=Sum("pk")))
    # Before the list: an article that is marked after this query was pushed before it was marked.
    unpushed = list(ids.filter(pushed=False)[: lists.CAP + 1])
    if not (
        listed := listings_breaker.attempt(lists.read, reader.pk, stamp, lambda count: list(ids[:count]))
    ):
        return None
    floor = max([listed.floor, *unpushed[lists.CAP :]])
    return lists.Listed([pk for pk in {*listed.ids, *unpushed} if pk > floor], floor)
