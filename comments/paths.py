"""Treebeard's materialised paths, made safe for many writers and for very deep threads.

Stock treebeard numbers a root by reading the last one, which races, and looks nodes up by whole paths,
which no B-tree can hold past a depth of about a thousand. Here roots come from a sequence, relatives are
found by `parent_id`, and only a prefix of the path is indexed.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Left
from treebeard.mp_tree import MP_NodeManager

from core.postgres import sql

if TYPE_CHECKING:
    from comments.models import Comment

ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
STEP = 6  # 56 billion top-level comments
INDEXED_PREFIX = 8 * STEP
ROOT_SEQUENCE = "comments_root_step"

ANCESTORS = """
    WITH RECURSIVE line (id, height) AS (
        SELECT %s::bigint, 1
        UNION ALL SELECT parent_id, height + 1 FROM comments_comment JOIN line USING (id) WHERE height < %s
    ) SELECT id FROM line WHERE height <= %s
"""

# The given comments, and above each the line of ancestors for as long as the audience is below a bound.
LINES = """
    WITH RECURSIVE line (id) AS (
        SELECT unnest(%s::bigint[])
        UNION SELECT parent_id FROM comments_comment JOIN line USING (id) WHERE audience < %s
    ) SELECT id FROM line
"""

# The five kinds of problem that treebeard reports. A path that disagrees with `parent_id` is an orphan.
PROBLEMS = f"""
    SELECT * FROM (
        SELECT node.id, CASE
            WHEN node.path !~ '^[0-9A-Za-z]+$' THEN 0
            WHEN mod(length(node.path), {STEP}) <> 0 THEN 1
            WHEN left(node.path, -{STEP}) <> coalesce(parent.path, '') THEN 2
            WHEN node.post_id <> parent.post_id THEN 2
            WHEN node.depth <> length(node.path) / {STEP} THEN 3
            WHEN node.numchild <> (SELECT count(*) FROM comments_comment WHERE parent_id = node.id) THEN 4
        END AS problem
        FROM comments_comment AS node LEFT JOIN comments_comment AS parent ON parent.id = node.parent_id
        WHERE starts_with(node.path, %s)
    ) AS checked WHERE problem IS NOT NULL ORDER BY id
"""


class CommentManager(MP_NodeManager):
    def get_queryset(self) -> QuerySet["Comment"]:
        # A deep comment's path is many kilobytes, and no page needs it.
        comments: QuerySet[Comment] = QuerySet(self.model, using=self._db)
        return comments.defer("path")

    def root_paths(self, count: int) -> list[str]:
        numbers = sql.prepared_rows(f"SELECT nextval('{ROOT_SEQUENCE}') FROM generate_series(1, %s)", [count])
        return [self.child_path("", number) for (number,) in numbers]

    def child_path(self, parent_path: str, number: int) -> str:
        return f"{parent_path}{self.model._int2str(number):0>{STEP}}"

    def add_root(self, create_kwargs: Any = None, *, instance: "Comment | None" = None) -> "Comment":
        node: Comment = instance or self.model(**create_kwargs)
        node.path, node.depth = self.root_paths(1)[0], 1
        node.save(force_insert=True)
        return node

    @transaction.atomic(savepoint=False)
    def add_child(
        self, target: "Comment", create_kwargs: Any = None, *, instance: "Comment | None" = None
    ) -> "Comment":
        node: Comment = instance or self.model(**create_kwargs)
        node.parent, target.numchild = target, target.numchild + 1
        node.path, node.depth = self.claim_child_path(target.pk)
        node.save(force_insert=True)
        return node

    def claim_child_path(self, parent_id: int) -> tuple[str, int]:
        """The path and the depth of its next child."""
        # No node is deleted or leaves its parent, so the count of children is also the last step taken.
        claim = "UPDATE comments_comment SET numchild = numchild + 1 WHERE id = %s RETURNING path, numchild"
        [(path, number)] = sql.prepared_rows(claim, [parent_id])
        return self.child_path(path, number), len(path) // STEP + 1

    def lock_lines(self, ids: Iterable[int], *, while_audience_below: int) -> None:
        """Take at once, and so in the agreed order, every lock that settling these comments can need."""
        lines = self.get_queryset().filter(
            pk__in=RawSQL(LINES, [sql.id_array(ids), int(while_audience_below)])
        )
        list(lines.select_for_update(no_key=True).order_by(*self.model.lock_order).values_list("pk"))

    def get_parent(self, node: "Comment", update: bool = False) -> "Comment | None":
        return self.get_queryset().get(pk=node.parent_id) if node.parent_id else None

    def get_children(self, node: "Comment") -> QuerySet["Comment"]:
        return self.get_queryset().filter(parent=node).order_by("path")

    def get_siblings(self, node: "Comment") -> QuerySet["Comment"]:
        return self.get_queryset().filter(branch=node.branch).order_by("path")

    def get_ancestors(self, node: "Comment", nearest: int | None = None) -> QuerySet["Comment"]:
        height = node.depth if nearest is None else nearest
        return (
            self.get_queryset()
            .filter(pk__in=RawSQL(ANCESTORS, [node.parent_id, height, height]))
            .order_by("depth")
        )

    def get_root(self, node: "Comment") -> "Comment":
        return self.get_queryset().alias(prefix=Left("path", INDEXED_PREFIX)).get(prefix=node.path[:STEP])

    def get_tree(self, parent: "Comment | None" = None, max_depth: int | None = None) -> QuerySet["Comment"]:
        tree: QuerySet[Comment] = super().get_tree(parent, max_depth).order_by("path")
        if parent is None:
            return tree
        return tree.alias(prefix=Left("path", INDEXED_PREFIX)).filter(
            prefix__startswith=parent.path[:INDEXED_PREFIX]
        )

    def find_problems(self, parent: "Comment | None" = None) -> tuple[list[int], ...]:
        """As treebeard's, in one statement in place of two for every node."""
        found = sql.rows(PROBLEMS, [parent.path if parent else ""])
        return tuple([pk for pk, problem in found if problem == kind] for kind in range(5))
