"""Chooses which comments of a thread to show, reading only about twice as many index entries.

It is a best-first search. A queue holds the comments that could come next; taking the best of them
adds its next sibling and its first child. PostgreSQL runs the whole search as one recursive query.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from comments.models import Audience
from core.cursors import NEWEST, Order, Position
from core.postgres import sql

SORTS = {
    "best": Order("best", float),
    "top": Order("score", int),
    "new": NEWEST,
    "old": Order("created_at", datetime, descending=False),
    "controversial": Order("controversy", float),
}

IN_TREE = "(audience >= %(audience)s OR id = ANY(%(own)s::bigint[])) AND id <> %(apart)s"

WALK = """
    WITH RECURSIVE walk (step, keys, ids, branches, levels) AS (
        (
            SELECT 1, ARRAY[{key}], ARRAY[id], ARRAY[branch], ARRAY[1] FROM comments_comment
            WHERE {in_tree} AND branch = %(branch)s AND {start}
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

ONE_LEVEL = """
    SELECT {key}, id FROM comments_comment WHERE {in_tree} AND branch = %(branch)s AND {start}
    ORDER BY {key} {direction}, id {direction} LIMIT %(limit)s
"""

REPLY_IDS = """
    SELECT parent.pk, ARRAY(
        SELECT id FROM comments_comment WHERE {in_tree} AND branch = parent.pk
        ORDER BY {key} {direction}, id {direction}
    ) FROM unnest(%(parents)s::bigint[]) AS parent (pk)
"""

REPLY_COUNTS = """
    SELECT parent.pk, (SELECT count(*) FROM comments_comment WHERE {in_tree} AND branch = parent.pk)
    FROM unnest(%(parents)s::bigint[]) AS parent (pk)
"""

LATER_SIBLINGS = """
    SELECT %(branch)s::bigint, count(*) FROM comments_comment
    WHERE {in_tree} AND branch = %(branch)s AND ({key}, id) {beyond} (%(key)s, %(id)s)
"""
LEFT_OUT = f"{LATER_SIBLINGS} UNION ALL {REPLY_COUNTS}"


@dataclass(frozen=True)
class InTree:
    """Which comments one viewer's tree holds: those of their audience, and the way to their own."""

    audience: Audience
    own: list[int]
    apart: int = 0  # a pinned comment, which has its place whatever the sort

    def holds(self, pk: int, audience: int) -> bool:
        """`IN_TREE`, for a row that is loaded."""
        return (audience >= self.audience or pk in self.own) and pk != self.apart


def walk(
    *, branch: int, in_tree: InTree, order: Order, after: Position | None, levels: int, limit: int
) -> list[Position]:
    """The chosen comments, each after its parent and after its better siblings."""
    found = _run(WALK, in_tree, order, after, branch=branch, levels=levels, limit=limit)
    return [Position(*row) for row in found]


def one_level(
    *, branch: int, in_tree: InTree, order: Order, after: Position | None, limit: int
) -> list[Position]:
    return [Position(*row) for row in _run(ONE_LEVEL, in_tree, order, after, branch=branch, limit=limit)]


def reply_ids(branches: Collection[int], in_tree: InTree, order: Order) -> dict[int, list[int]]:
    return dict(_run(REPLY_IDS, in_tree, order, None, parents=sql.id_array(branches))) if branches else {}


def count_left_out(
    shown: Mapping[int, list[Position]], *, top: int, parents: list[int], in_tree: InTree, order: Order
) -> dict[int, int]:
    """How many siblings follow those shown, in the top branch and under each of the parents that has any."""
    found = _run(LEFT_OUT, in_tree, order, shown[top][-1], branch=top, parents=sql.id_array(parents))
    left = {branch: count if branch == top else count - len(shown[branch]) for branch, count in found}
    return {branch: count for branch, count in left.items() if count > 0}


def count_replies(parents: list[int], in_tree: InTree) -> dict[int, int]:
    return dict(_run(REPLY_COUNTS, in_tree, NEWEST, None, parents=sql.id_array(parents))) if parents else {}


def _run(
    template: str, in_tree: InTree, order: Order, after: Position | None, **params: object
) -> list[tuple[Any, ...]]:
    beyond, direction = ("<", "DESC") if order.descending else (">", "ASC")
    start = f"({order.column}, id) {beyond} (%(key)s, %(id)s)" if after else "true"
    statement = template.format(
        key=order.column, beyond=beyond, direction=direction, in_tree=IN_TREE, start=start
    )
    params |= {"key": after.value, "id": after.pk} if after else {}
    viewer = {"audience": int(in_tree.audience), "own": sql.id_array(in_tree.own), "apart": in_tree.apart}
    return sql.prepared_read(statement, params | viewer)
