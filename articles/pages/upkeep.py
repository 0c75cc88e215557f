"""Keeps each file as the database says: there while its article is public, and drawn from the latest text.

A request does that itself as soon as it has committed, and leaves an event in case it cannot.
"""

from django.db import transaction
from django.db.models import QuerySet

from articles.events import PageOutdated, PageReplaced, PagesOutdated
from articles.models import Article
from articles.pages import storage
from articles.pages.drawing import draw, stamp
from communities.models import OPEN_TO_READ, Community
from communities.standing import IN_OPEN_COMMUNITY, VISITOR
from core.caches.invalidation import expire
from core.events import publish
from core.postgres import sql
from posts.content import Status
from posts.models import Post, post_tag
from posts.selectors import posts_to_show, with_attachments
from posts.shown import show_post


def is_public(post: Post) -> bool:
    return post.status == Status.VISIBLE and post.community.access in OPEN_TO_READ


@transaction.atomic
def refresh(post_id: int) -> bytes | None:
    """The page, if it is public. Callers take turns and read in their turn, so the last has the latest."""
    sql.lock(f"article page {post_id}")
    public = posts_to_show().filter(IN_OPEN_COMMUNITY, status=Status.VISIBLE, pk=post_id)
    # One statement, so that the opening and the meter's switch are of the same publication.
    posts, page = with_attachments(public.select_related("article")), None
    article = posts[0].article if posts else Article.objects.only("slug").get(pk=post_id)
    address = article.get_absolute_url()
    try:
        if posts:
            storage.write(address, page := draw(article, show_post(posts[0], VISITOR)).encode())
    except Exception:
        storage.delete(address)  # what it holds may since have been metered, or taken out
        raise
    if not posts:
        storage.delete(address)
        # With no draft to come back from, its address is only what is left of an erased title.
        Article.objects.filter(pk=post_id, draft=None, post__status=Status.DELETED).update(slug="article")
    Article.objects.filter(pk=post_id).update(drawn_with=stamp())
    publish(PageReplaced(post_id, address))
    expire(post_tag(post_id))
    return page


def refresh_after_commit(post_id: int) -> None:
    Article.objects.filter(pk=post_id).update(drawn_with="")  # so that a start tries again, if all else fails
    publish(PageOutdated(post_id))
    transaction.on_commit(lambda: refresh(post_id), robust=True)


def take_down_after_commit(articles: QuerySet[Article]) -> None:
    """Quick enough for thousands. The caller leaves an event, by which a worker refreshes each."""

    def take_down(addresses: list[str]) -> None:
        for address in addresses:
            storage.delete(address)

    addresses = [article.get_absolute_url() for article in articles.only("slug")]
    transaction.on_commit(lambda: take_down(addresses), robust=True)


def follow_community(community: Community) -> None:
    if community.access not in OPEN_TO_READ:
        take_down_after_commit(Article.objects.filter(post__community=community))
    publish(PagesOutdated(community.pk))


def follow_site() -> None:
    """After a start, or a change to the site's settings."""
    if Article.objects.exists():
        publish(PagesOutdated())


def refresh_pages(events: list[PageOutdated | PagesOutdated]) -> None:
    for event in events:
        if isinstance(event, PageOutdated):
            refresh(event.post_id)
            continue
        articles = Article.objects.exclude(drawn_with=stamp())
        if event.community_id:
            articles = Article.objects.filter(post__community=event.community_id)
        for pk in articles.order_by("-pk").values_list("pk", flat=True):
            publish(PageOutdated(pk))


def delete_strays() -> int:
    """Pages of articles that the database does not have, as after restoring an older copy of it."""
    stored = set(storage.addresses())  # first, so that one which is being published is no stray
    strays = stored - {article.get_absolute_url() for article in Article.objects.only("slug")}
    for address in strays:
        storage.delete(address)
    return len(strays)
