from django.conf import settings

from articles.events import ArticlePublished
from articles.following import lists
from articles.models import Article, Follow

AT_ONCE = 200  # lists in one script, during which Redis does nothing else


def push_articles(events: list[ArticlePublished]) -> None:
    """Those of a writer with too many followers are never marked as pushed, so `feed` merges them in."""
    for article in Article.objects.filter(pk__in=[event.post_id for event in events]).only("writer"):
        follows = Follow.objects.filter(writer=article.writer_id).values_list("follower", flat=True)
        if len(followers := list(follows[: settings.FAN_OUT_LIMIT + 1])) <= settings.FAN_OUT_LIMIT:
            for start in range(0, len(followers), AT_ONCE):
                lists.push(followers[start : start + AT_ONCE], article.pk)
            Article.objects.filter(pk=article.pk).update(pushed=True)
