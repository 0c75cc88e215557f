"""Renders the Markdown that was published once more. Nothing is screened, and it is not an edit."""

from django.db import transaction

from articles.events import ArticleDisowned, PageOutdated
from articles.models import Article
from articles.rendering import RENDERED, render
from core.events import publish
from posts.changes import announce_change
from posts.selectors import POST_ROWS


def render_again(post_id: int) -> None:
    article = Article.objects.get(pk=post_id)
    rendition = render(article.body, writer_id=article.writer_id, metered=article.metered, is_published=True)
    with transaction.atomic():
        post = POST_ROWS.one(post_id, lock=True)
        # If it has been published again meanwhile, that rendered it.
        current = Article.objects.filter(pk=post_id, body=article.body, metered=article.metered).first()
        if post and current and (current.html != rendition.html or post.body_html != rendition.opening.html):
            current.post = post
            rendition.put_into(current)
            current.save(update_fields=RENDERED)
            post.save(update_fields=["body", "body_html"])
            announce_change(post)


def render_disowned(events: list[ArticleDisowned]) -> None:
    for event in events:
        render_again(event.post_id)
        # Not here: a page's lock comes before its article's row, which this transaction may hold.
        publish(PageOutdated(event.post_id))
