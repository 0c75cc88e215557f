"""Decides what becomes of every staged row, before anything is written. So a dry run's figures are exact.

It leaves two temporary tables: `threads`, and `plan` with a verdict for each row and each placeholder.
"""

from collections.abc import Collection
from enum import StrEnum

from comments.models import MAX_DEPTH
from comments.paths import INDEXED_PREFIX, STEP
from core.ids import FIRST_OWN_ID, Kind
from core.postgres import sql


class Verdict(StrEnum):
    NEW = "new"
    FILL = "fill"  # it takes the place of its placeholder
    GAP = "gap"  # a placeholder, for what is missing above other rows
    TAKE_DOWN = "take down"
    HERE = "here"
    REPEATED = "repeated"
    UNWANTED = "unwanted"
    # The rest are skipped.
    HOMELESS = "homeless"
    POST_ELSEWHERE = "post elsewhere"
    COMMENT_ELSEWHERE = "comment elsewhere"
    PARENT_ELSEWHERE = "parent elsewhere"
    WRITTEN_HERE = "written here"
    LOCAL = "local"
    PRIVATE = "private"
    LOOP = "loop"
    TOO_DEEP = "too deep"


V, POST, COMMENT = Verdict, int(Kind.POST), int(Kind.COMMENT)
ARRIVES = f"verdict IN ('{V.NEW}', '{V.FILL}')"
PREFIX = f"left(path, {INDEXED_PREFIX})"

# A thread is in the community that the site has it in, or else that its post names, or else its comments.
THREADS = f"""
    CREATE TEMPORARY TABLE threads AS
    SELECT post_id, stored.id IS NOT NULL AS is_stored, coalesce(home.name, named.community) AS community,
           coalesce(home.is_imported, true) AS is_imported,
           coalesce(home.access IN ('public', 'restricted'), false) AS is_open, named.access,
           stored.id IS NOT NULL OR is_tangled AS needs_depths
    FROM (
        SELECT post_id, coalesce(min(community) FILTER (WHERE kind = {POST}), min(community)) AS community,
               min(access) AS access, bool_or(parent_id >= id) OR count(*) >= %(deepest)s AS is_tangled
        FROM staged_rows GROUP BY post_id
    ) AS named
    LEFT JOIN posts_post AS stored ON stored.id = post_id
    LEFT JOIN communities_community AS namesake
        ON upper(namesake.name) = upper(named.community COLLATE "default")
    LEFT JOIN communities_community AS home ON home.id = coalesce(stored.community_id, namesake.id)
"""

# Of the copies of one row, a taken-down one wins, then the latest edit, the latest fetch and the last read.
VERDICTS = f"""
    CREATE TEMPORARY TABLE plan AS
    SELECT source, kind, copy.id, copy.post_id, parent_id, created, stickied, NULL::int AS depth, CASE
        WHEN %(picks)s AND NOT names_one AND NOT coalesce(home = ANY(%(wanted)s::text[]), false)
            THEN '{V.UNWANTED}'
        WHEN home IS NULL THEN '{V.HOMELESS}'
        WHEN is_astray THEN '{V.POST_ELSEWHERE}'
        WHEN copy.post_id <> coalesce(stored.post_id, first_post) THEN '{V.COMMENT_ELSEWHERE}'
        WHEN is_repeat THEN '{V.REPEATED}'
        WHEN is_native AND abs(extract(epoch FROM created_at) - created) >= 1 THEN '{V.WRITTEN_HERE}'
        WHEN NOT is_gap AND NOT (gone AND has_text AND NOT (is_native OR hidden_here)) THEN '{V.HERE}'
        WHEN NOT (is_imported OR %(merge)s) THEN '{V.LOCAL}'
        WHEN NOT is_gap THEN '{V.TAKE_DOWN}'
        WHEN is_exposed THEN '{V.PRIVATE}'
        WHEN is_gap THEN '{V.FILL}'
        ELSE '{V.NEW}'
    END AS verdict
    FROM (
        SELECT *, first_value(post_id) OVER copies AS first_post,
               lag(post_id) OVER copies = post_id AS is_repeat
        FROM (
            SELECT row.ctid AS source, kind, id, post_id, parent_id, created, edited, retrieved, file, line,
                   gone, hidden_here, stickied, is_imported, upper(threads.community) AS home,
                   row.community IS NOT NULL AS names_one,
                   coalesce(upper(row.community) <> upper(threads.community), false) AS is_astray,
                   threads.access = 'private' AND is_open AS is_exposed
            FROM staged_rows AS row JOIN threads USING (post_id)
        ) AS placed
        WINDOW copies AS (
            PARTITION BY id, kind
            ORDER BY is_astray, post_id, gone DESC, hidden_here, edited DESC, retrieved DESC,
                     file DESC, line DESC
        )
    ) AS copy
    LEFT JOIN LATERAL (
        SELECT post_id, created_at, has_text,
               EXISTS (SELECT FROM interop_gap WHERE kind = copy.kind AND thing_id = copy.id) AS is_gap,
               -- Written on this site, or edited here by whoever has claimed it.
               EXISTS (
                   SELECT FROM accounts_user
                   WHERE id = author_id AND NOT is_imported AND copy.id >= {FIRST_OWN_ID}
                   UNION ALL SELECT FROM interop_retiredauthor
                   WHERE heir_id = either.author_id AND retired_at < edited_at
               ) AS is_native
        FROM (
            SELECT post_id, author_id, created_at, edited_at, body <> '' AS has_text
            FROM comments_comment WHERE id = copy.id AND copy.kind = {COMMENT}
            UNION ALL SELECT id, author_id, created_at, edited_at, title <> ''
            FROM posts_post WHERE id = copy.id AND copy.kind = {POST}
        ) AS either
    ) AS stored ON true
"""

ARRIVING = f"(SELECT ctid AS place, * FROM plan WHERE kind = {COMMENT} AND {ARRIVES})"
WITHOUT_PARENT_IN_FILES = f"""
    {ARRIVING} AS child WHERE parent_id IS NOT NULL AND NOT EXISTS (
        SELECT FROM {ARRIVING} AS parent WHERE (parent.id, parent.post_id) = (child.parent_id, child.post_id)
    )
"""
PARENTS_ELSEWHERE = f"""
    UPDATE plan SET verdict = '{V.PARENT_ELSEWHERE}' WHERE ctid = ANY(ARRAY(
        SELECT child.place FROM (
            SELECT place, post_id, parent_id, min(post_id) OVER (PARTITION BY parent_id) AS first_post
            FROM {WITHOUT_PARENT_IN_FILES}
        ) AS child
        LEFT JOIN comments_comment AS stored ON stored.id = child.parent_id
        LEFT JOIN {ARRIVING} AS planned ON planned.id = child.parent_id
        WHERE child.post_id <> coalesce(stored.post_id, planned.post_id, first_post)
    ))
"""
MISSING_COMMENTS = f"""
    INSERT INTO plan (kind, id, post_id, created, verdict)
    SELECT {COMMENT}, parent_id, post_id, min(created), '{V.GAP}' FROM {WITHOUT_PARENT_IN_FILES}
    AND NOT EXISTS (SELECT FROM comments_comment WHERE id = child.parent_id) GROUP BY parent_id, post_id
"""

# Elsewhere the ids are in order, parents first, and too few to reach the limit. A comment is `steps` levels
# below `above`: its parent, or the placeholder that its stored parent is about to move with, or the post.
LINKS = f"""
    CREATE TEMPORARY TABLE links AS
    WITH nodes AS (
        SELECT id, parent_id, verdict FROM plan JOIN threads USING (post_id)
        WHERE needs_depths AND kind = {COMMENT} AND ({ARRIVES} OR verdict = '{V.GAP}')
    )
    SELECT node.id, coalesce(parent.id, moving.id) AS above,
           CASE WHEN stored.id IS NULL THEN 1 ELSE stored.depth + (moving.id IS NULL)::int END AS steps,
           CASE WHEN node.verdict <> '{V.FILL}' THEN 0 ELSE (
               SELECT (
                   SELECT max(depth) - 1 FROM comments_comment
                   WHERE {PREFIX} >= gap.path AND {PREFIX} < gap.path || '~'
               ) FROM comments_comment AS gap WHERE id = node.id
           ) END AS height
    FROM nodes AS node
    LEFT JOIN nodes AS parent ON parent.id = node.parent_id
    LEFT JOIN LATERAL (
        SELECT id, depth, (SELECT id FROM comments_comment WHERE {PREFIX} = left(one.path, {STEP})) AS root_id
        FROM comments_comment AS one WHERE id = node.parent_id AND parent.id IS NULL OFFSET 0
    ) AS stored ON true
    LEFT JOIN nodes AS moving ON moving.id = stored.root_id
"""
# OFFSET 0 keeps each step on the index. A join would read the whole table again for every level.
DEPTHS = f"""
    WITH RECURSIVE walk AS (
        SELECT id, steps AS depth FROM links WHERE above IS NULL
        UNION ALL SELECT below.id, depth + steps
        FROM walk, LATERAL (SELECT * FROM links WHERE above = walk.id OFFSET 0) AS below
    )
    UPDATE plan SET depth = walk.depth, verdict = CASE
        WHEN walk.depth IS NULL THEN '{V.LOOP}'
        WHEN walk.depth + height > %(deepest)s THEN '{V.TOO_DEEP}'
        ELSE verdict
    END
    FROM links LEFT JOIN walk USING (id)
    WHERE plan.id = links.id AND kind = {COMMENT} AND ({ARRIVES} OR verdict = '{V.GAP}')
"""
MISSING_POSTS = f"""
    INSERT INTO plan (kind, id, post_id, created, verdict)
    SELECT {POST}, post_id, post_id, min(created), '{V.GAP}' FROM plan JOIN threads USING (post_id)
    WHERE {ARRIVES} AND NOT is_stored GROUP BY post_id HAVING max(kind) = {COMMENT}
"""


def plan(*, wanted: Collection[str], merge: bool) -> None:
    values = {"picks": bool(wanted), "wanted": sorted(wanted), "merge": merge, "deepest": MAX_DEPTH}
    for statement in (
        *("ANALYZE staged_rows (id, post_id, kind)", THREADS, "ANALYZE threads"),
        *(VERDICTS, "ANALYZE plan", PARENTS_ELSEWHERE, MISSING_COMMENTS),
        *(LINKS, "CREATE INDEX ON links (above)", "ANALYZE links", DEPTHS, MISSING_POSTS),
    ):
        sql.rows(statement, values)
