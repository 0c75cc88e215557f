from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import User, Viewer
from articles.models import Article
from articles.rendering import minutes_to_read
from communities.models import Community
from communities.standing import standing_of
from core.cursors import HIGHEST_ID, Page
from core.refusals import NotFound
from core.web.jinja import url
from posts.attachments import ShownArticle, ShownMedia
from posts.content import Content, Status
from posts.models import Post, PostKind
from posts.selectors import as_shown_to, find_post, profile_posts, with_attachments
from posts.shown import ShownPost
from posts.visibility import is_whole

MOST_IN_A_SITEMAP = 40_000


def add_articles(items: Sequence[Content]) -> None:
    """One query, if any of them is an article."""
    if posts := {item.pk: item for item in items if isinstance(item, Post) and is_article(item)}:
        for article in Article.objects.filter(pk__in=posts).select_related("cover").defer("body", "html"):
            cover = ShownMedia.of(article.cover) if article.cover else None
            posts[article.pk].shown_article = ShownArticle(
                article.get_absolute_url(), minutes_to_read(article.words), article.metered, cover
            )


def is_article(item: Content) -> bool:
    return isinstance(item, Post) and item.kind == PostKind.ARTICLE


def whole_body(item: Content) -> str:
    """For screening, which has to read more of an article than its post holds."""
    return item.article.body if isinstance(item, Post) and is_article(item) else item.body


def whole_html(item: Content) -> str:
    return item.article.html if isinstance(item, Post) and is_article(item) else item.body_html


def find_article(viewer: Viewer, post_id: int) -> Post:
    """Its post. An article has no placeholder: whoever cannot see it whole does not find it."""
    post = find_post(viewer, post_id)
    if not is_article(post):
        raise NotFound(_("There is no such article."))
    if not is_whole(post, standing_of(viewer)):
        raise NotFound(_("This article is no longer published."))
    return post


def shown_page(viewer: Viewer, posts: QuerySet[Post], *, after: str | None, limit: int) -> Page[ShownPost]:
    page = HIGHEST_ID.page(posts, after=after, limit=limit)
    return Page(as_shown_to(viewer, with_attachments(page.items)), page.after)


def articles_by(writer: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[ShownPost]:
    theirs = profile_posts(writer, viewer).filter(pk__in=Article.objects.filter(writer=writer).values("pk"))
    return shown_page(viewer, theirs, after=after, limit=limit)


def sitemap_pages(community: Community) -> Iterator[tuple[str, datetime]]:
    articles = Article.objects.filter(post__community=community, post__status=Status.VISIBLE).order_by("-pk")
    changed = Coalesce("post__edited_at", "post__created_at")
    for pk, slug, changed_at in articles.values_list("pk", "slug", changed)[:MOST_IN_A_SITEMAP]:
        yield url("article", pk, slug), changed_at
