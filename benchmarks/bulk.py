"""Loads made-up posts and comments as an import stores them, but leaves their indexing to `catch_up`."""

from collections.abc import Sequence

from django.db import transaction

from comments.importing import graft_comments
from comments.models import Comment
from core.events import publish
from posts.content import Content
from posts.events import ContentImported
from posts.importing import credit_authors, insert_posts
from posts.models import Post


@transaction.atomic
def add_posts(posts: Sequence[Post]) -> None:
    insert_posts(posts)
    _finish(Post, posts)


@transaction.atomic
def add_comments(comments: Sequence[Comment]) -> None:
    graft_comments(comments)
    _finish(Comment, comments)


def _finish(model: type[Content], items: Sequence[Content]) -> None:
    publish(ContentImported(int(model.thing_kind), [item.pk for item in items]))
    credit_authors(items)
