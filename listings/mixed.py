"""Lists that hold both posts and comments: what a person wrote, and what a reader has saved or hidden."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q

from accounts.models import User, Viewer
from comments.models import Comment, thread_tag
from comments.selectors import comments_shown_to, profile_comments, whole_comments
from comments.shown import ShownComment
from core.cursors import NEWEST, Page
from core.ids import Kind, ThingId
from posts.models import Post, post_tag
from posts.selectors import as_shown_to, profile_posts, whole_posts, with_attachments
from posts.shown import ShownPost
from votes.models import Bookmark, Shelf

Item = ShownPost | ShownComment


def activity(author: User, viewer: Viewer, *, after: str | None, limit: int) -> Page[Item]:
    written = profile_posts(author, viewer), profile_comments(author, viewer)
    page = NEWEST.merged_page(written, after=after, limit=limit)
    return Page(_shown(viewer, page.items, [row.thing_id for row in page.items]), page.after)


def shelved(reader: User, shelf: Shelf, *, after: str | None, limit: int) -> Page[Item]:
    """Latest first, and only what the reader may still see."""
    kinds = {Kind.POST: whole_posts(reader), Kind.COMMENT: whole_comments(reader)}
    readable = Q()
    for kind, rows in kinds.items():
        readable |= Q(Exists(rows.filter(pk=OuterRef("thing_id"))), kind=kind)
    page = NEWEST.page(Bookmark.objects.filter(readable, user=reader, shelf=shelf), after=after, limit=limit)
    found = [
        row
        for kind, rows in kinds.items()
        for row in rows.filter(pk__in=[mark.thing_id for mark in page.items if mark.kind == kind])
    ]
    return Page(_shown(reader, found, [mark.thing for mark in page.items]), page.after)


def _shown(viewer: Viewer, rows: Sequence[object], order: list[ThingId]) -> list[Item]:
    posts = as_shown_to(viewer, with_attachments(row for row in rows if isinstance(row, Post)))
    comments = comments_shown_to(viewer, (row for row in rows if isinstance(row, Comment)))
    items: list[Item] = [*posts, *comments]
    by_id = {item.thing_id: item for item in items}
    return [by_id[thing_id] for thing_id in order if thing_id in by_id]


def tags_of(item: Item) -> list[str]:
    """The cache tags of a page that shows it. A comment is shown under its post's title."""
    if isinstance(item, ShownComment):
        return [post_tag(item.post.post_id.pk), thread_tag(item.post.post_id.pk)]
    return [post_tag(item.thing_id.pk)]
