"""Chooses which comments of a thread to show, reading only about twice as many index entries.

It is a best-first search. A queue holds the comments that could come next; taking the best of them
adds its next sibling and its first child. PostgreSQL runs the whole search as one recursive query.
"""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from accounts.models import User, Viewer
from comments.models import Audience
from core import sql
from core.cursors import NEWEST, Order, Position
from posts.content import HIDDEN
from posts.models import Post

SORTS = {
    "best": Order("best", float),
    "top": Order("score", int),
    "new": NEWEST,
    "old": Order("created_at", datetime, descending=False),
    "controversial": Order("controversy", float),
}

WALK = """
    WITH RECURSIVE walk (step, keys, ids, branches, levels) AS (
        (
            SELECT 1, ARRAY[{key}], ARRAY[id], ARRAY[branch], ARRAY[1] FROM comments_comment
            WHERE {in_tree} AND branch = %(branch)s
                AND (%(id)s IS NULL OR ({key}, id) {beyond} (%(key)s, %(id)s))
            ORDER BY {key} {direction}, id {direction} LIMIT 1
        )
        UNION ALL
        SELECT step + 1, queue.* FROM walk, LATERAL (
            SELECT array_agg(key), array_agg(id) AS ids, array_agg(branch), array_agg(level) FROM (
                SELECT * FROM unnest(keys[2:], ids[2:], branches[2:], levels[2:])
                    AS rest (key, id, branch, level)
                UNION ALL (
                    SELECT {key}, id, branch, levels[1] FROM comments_comment
                    WHERE {in_tree} AND branch = branches[1] AND ({key}, id) {beyond} (keys[1], ids[1])
                    ORDER BY {key} {direction}, id {direction} LIMIT 1
                ) UNION ALL (
                    SELECT {key}, id, branch, levels[1] + 1 FROM comments_comment
                    WHERE {in_tree} AND branch = ids[1] AND levels[1] < %(levels)s
                    ORDER BY {key} {direction}, id {direction} LIMIT 1
                )
                ORDER BY key {direction}, id {direction} LIMIT %(limit)s - step
            ) AS sorted
        ) AS queue
        WHERE step < %(limit)s AND queue.ids IS NOT NULL
    )
    SELECT keys[1], ids[1] FROM walk ORDER BY step
"""

OWN_HIDDEN = """
    WITH RECURSIVE line AS (
        SELECT id, parent_id FROM comments_comment
        WHERE post_id = %(post)s AND author_id = %(author)s AND status = ANY(%(hidden)s)
        UNION
        SELECT above.id, above.parent_id FROM line JOIN comments_comment AS above ON above.id = line.parent_id
        WHERE above.audience < %(everyone)s
    ) SELECT id FROM line
"""


@dataclass(frozen=True)
class InTree:
    """Which comments one viewer's tree holds: those of their audience, and the way to their own."""

    audience: Audience
    own: list[int]

    @classmethod
    def of(cls, viewer: Viewer, post: Post) -> "InTree":
        if post.is_moderated:
            return cls(Audience.MODERATORS, [])
        if not isinstance(viewer, User):
            return cls(Audience.EVERYONE, [])
        params = {
            "post": post.pk,
            "author": viewer.pk,
            "hidden": list(HIDDEN),
            "everyone": int(Audience.EVERYONE),
        }
        return cls(Audience.EVERYONE, [pk for (pk,) in sql.rows(OWN_HIDDEN, params)])

    @property
    def q(self) -> Q:
        return Q(audience__gte=self.audience) | Q(pk__in=self.own)


def walk(
    *, branch: int, in_tree: InTree, order: Order, after: Position | None, levels: int, limit: int
) -> list[Position]:
    """The chosen comments, each after its parent and after its better siblings."""
    query = WALK.format(
        key=order.column,
        beyond="<" if order.descending else ">",
        direction="DESC" if order.descending else "ASC",
        in_tree="(audience >= %(audience)s OR id = ANY(%(own)s::bigint[]))",
    )
    key, pk = after or (None, None)
    viewer = {"audience": int(in_tree.audience), "own": in_tree.own}
    params = {"branch": branch, "key": key, "id": pk, "levels": levels, "limit": limit, **viewer}
    return [Position(*row) for row in sql.rows(query, params)]
