"""Bulk writes for an archive. No rule is applied and nobody is notified."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any

import orjson
from django.db import transaction
from django.db.models.base import ModelState

from accounts.models import user_tag
from communities.models import OPEN_TO_READ, Community, community_tag
from core.caches.invalidation import expire, invalidate
from core.events import publish
from core.ids import FIRST_OWN_ID
from core.postgres import sql
from posts.content import Content, Status
from posts.crossposts import share
from posts.events import ContentImported, PostsImported
from posts.models import Poll, PollOption, Post, post_tag
from posts.selectors import POST_ROWS
from posts.services import erase_post, set_post_status
from posts.visibility import C

# An archive of this very site can hold ids that its sequence has yet to hand out.
SKIP_IMPORTED_IDS = """
    SELECT setval(sequence, max(id))
    FROM pg_get_serial_sequence(%(table)s, 'id') AS sequence, nextval(sequence) AS next,
         unnest(%(ids)s::bigint[]) AS id
    WHERE id - next BETWEEN 1 AND 1e9 GROUP BY sequence
"""
LOCK_AUTHORS = (
    "SELECT id, is_imported FROM accounts_user WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE"
)
CREDIT = """
    UPDATE accounts_user SET post_karma = post_karma + posts, comment_karma = comment_karma + comments
    FROM unnest(%(ids)s::bigint[], %(posts)s::bigint[], %(comments)s::bigint[])
        AS earned (author, posts, comments)
    WHERE id = author AND id = ANY(%(ids)s::bigint[])
"""
# What the real row brings to a placeholder. The rest is its place in the thread, and counts of its replies.
FILLED = (
    *("author_id", "created_at", "edited_at", "status", "body", "body_html", "locked", "distinguished"),
    *("base_ups", "base_downs", "ups", "downs"),
)
FILLED_IN_POSTS = (
    "kind",
    "title",
    "url",
    "link_key",
    "nsfw",
    "spoiler",
    "suggested_sort",
    "flair_id",
    "pin_slot",
)


def unsaved(model: type[C], shared: Mapping[str, Any], **fields: Any) -> C:
    """As the model's constructor, in a tenth of the time. It takes columns' names, and checks nothing."""
    item = object.__new__(model)
    vars(item).update(_defaults(model), **shared, **fields, _state=ModelState())
    return item


@transaction.atomic(savepoint=False)
def insert_posts(posts: Sequence[Post]) -> None:
    """The caller credits their authors and has them indexed."""
    insert_content(Post, posts)
    _announce(posts)


def insert_content(model: type[Content], items: Sequence[Content]) -> None:
    """By COPY, which is several times as fast as `bulk_create`."""
    if high := [item.pk for item in items if item.pk >= FIRST_OWN_ID]:
        sql.rows(SKIP_IMPORTED_IDS, {"table": model._meta.db_table, "ids": sql.id_array(high)})
    if items:
        columns = list(_defaults(model))
        sql.copy_into(model._meta.db_table, columns, map(attrgetter(*columns), items))


def credit_authors(items: Iterable[Content]) -> None:
    """Last in a transaction, as it locks users. Deltas would flood the tally, and hold up people's votes."""
    earned: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0])
    for item in items:
        if item.author_id and item.base_ups != item.base_downs:
            earned[item.author_id][not isinstance(item, Post)] += item.base_ups - item.base_downs
    if earned:
        ids, posts, comments = map(sql.id_array, (earned, *zip(*earned.values(), strict=True)))
        expire(*(user_tag(pk) for pk, is_imported in sql.rows(LOCK_AUTHORS, [ids]) if not is_imported))
        sql.rows(CREDIT, {"ids": ids, "posts": posts, "comments": comments})


def insert_poll(post_id: int, options: Iterable[tuple[str, int]], *, closes_at: datetime) -> None:
    poll = Poll.objects.create(post_id=post_id, closes_at=closes_at)
    PollOption.objects.bulk_create(
        PollOption(poll=poll, text=text, votes=n, base_votes=n) for text, n in options
    )


def pin_comments(by_post: Mapping[int, int]) -> None:
    """On the posts that have none pinned. Call it before any comment is locked."""
    for post_id, comment_id in sorted(by_post.items()):
        Post.objects.filter(pk=post_id, pinned_comment_id=None).update(pinned_comment_id=comment_id)
    expire(*map(post_tag, by_post))


def fill_posts(posts: Sequence[Post]) -> None:
    """Write them over their placeholders."""
    sql.lock_for_many_posts()
    fill_content(Post, posts, *FILLED_IN_POSTS)
    invalidate(*(post_tag(post.pk) for post in posts))
    _announce(posts)


def fill_content(model: type[Content], items: Sequence[Content], *more: str) -> None:
    table, columns = model._meta.db_table, (*FILLED, *more)
    rows = [{column: getattr(item, column) for column in ("id", *columns)} for item in items]
    sql.rows(
        f"""
        UPDATE {table} AS stored SET {", ".join(f"{column} = found.{column}" for column in columns)}
        FROM json_populate_recordset(NULL::{table}, %s) AS found WHERE stored.id = found.id
        """,
        [orjson.dumps(rows).decode()],
    )
    publish(ContentImported(int(model.thing_kind), [item.pk for item in items]))


@transaction.atomic
def take_down_post(post_id: int, status: Status) -> None:
    """A later copy shows that it was deleted or removed at its source. Its text goes either way."""
    if (post := POST_ROWS.one(post_id, lock=True)) and post.status != Status.DELETED:
        erase_post(post)
        if status != Status.DELETED:
            set_post_status(post, status)


@transaction.atomic
def turn_into_crosspost(post_id: int, *, original_id: int) -> None:
    """If a person could have made it so."""
    visible = Post.objects.filter(pk__in=[post_id, original_id], status=Status.VISIBLE).order_by("pk")
    both = {post.pk: post for post in visible.select_for_update(no_key=True)}
    post, original = both.get(post_id), both.get(original_id)
    if not post or not original or post.original_id or original.original_id not in (None, original_id):
        return
    elsewhere = Community.objects.filter(access__in=OPEN_TO_READ).exclude(pk=post.community_id)
    if elsewhere.filter(pk=original.community_id).exists() and not Poll.objects.filter(post=post).exists():
        share(original, post)
        post.url = post.link_key = ""
        post.save(update_fields=["kind", "original", "borrows_title", "nsfw", "spoiler", "url", "link_key"])
        invalidate(post_tag(post_id), post_tag(original_id))
        publish(ContentImported(int(Post.thing_kind), [post_id]))


def _announce(posts: Sequence[Post]) -> None:
    for community_id in {post.community_id for post in posts}:
        publish(PostsImported(community_id))
    expire(*{community_tag(post.community_name) for post in posts if post.pin_slot})


@cache
def _defaults(model: type[Content]) -> dict[str, Any]:
    return {
        field.attname: field.get_default() for field in model._meta.concrete_fields if not field.generated
    }
