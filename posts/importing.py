"""Bulk writes for an archive. No rule is applied and nobody is notified."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from django.db import transaction

from core import sql
from core.events import publish
from posts.content import Content
from posts.events import ContentImported, PostsImported
from posts.models import Post
from votes.models import Delta

# An archive of this very site can hold ids that its sequence has yet to hand out.
SKIP_IMPORTED_IDS = """
    SELECT setval(sequence, max(id))
    FROM pg_get_serial_sequence(%(table)s, 'id') AS sequence, nextval(sequence) AS next,
         unnest(%(ids)s::bigint[]) AS id
    WHERE id - next BETWEEN 1 AND 1e9 GROUP BY sequence
"""


@transaction.atomic
def insert_posts(posts: Sequence[Post]) -> None:
    insert_content(Post, posts)
    for community_id in {post.community_id for post in posts}:
        publish(PostsImported(community_id))


def insert_content(model: type[Content], items: Sequence[Content]) -> None:
    """Store the rows and credit their authors. By COPY, which is several times as fast as `bulk_create`."""
    columns = [field.attname for field in model._meta.concrete_fields if not field.generated]
    sql.rows(SKIP_IMPORTED_IDS, {"table": model._meta.db_table, "ids": [item.pk for item in items]})
    sql.copy_into(model._meta.db_table, columns, map(attrgetter(*columns), items))
    karma: Counter[int] = Counter()
    for item in items:
        if item.author_id:
            karma[item.author_id] += item.base_ups - item.base_downs
    credits = ((int(model.thing_kind), author_id, points) for author_id, points in karma.items())
    sql.copy_into(Delta._meta.db_table, ["kind", "author_id", "karma"], credits)
    publish(ContentImported(int(model.thing_kind), [item.pk for item in items]))
