from collections.abc import Iterator

from django.db.models import F

from comments.models import Audience, Comment
from comments.services import count_comments, settle_audience
from core.ids import Kind, ThingId
from core.postgres import sql
from core.recount import Difference

WRONG_COMMENT_COUNTS = """
    SELECT id, sum(stored), sum(counted) FROM (
        SELECT id, comment_count AS stored, 0 AS counted FROM posts_post
        UNION ALL SELECT thing_id, comment_count, 0 FROM votes_delta WHERE comment_count <> 0
        UNION ALL SELECT post_id, 0, 1 FROM comments_comment WHERE status = 'visible'
    ) AS parts GROUP BY id HAVING sum(stored) <> sum(counted)
"""

WRONG_TREE_COUNTERS = """
    SELECT * FROM (
        SELECT id, numchild, coalesce(children, 0) AS children, audience, greatest(
            widest, CASE status WHEN 'visible' THEN 2 WHEN 'deleted' THEN 0 ELSE 1 END
        ) AS widest, depth
        FROM comments_comment LEFT JOIN (
            SELECT parent_id AS id, count(*) AS children, max(audience) AS widest
            FROM comments_comment GROUP BY 1
        ) AS below USING (id)
    ) AS nodes WHERE (numchild, audience) <> (children, widest) ORDER BY depth DESC, id
"""


def comment_counts(*, repair: bool) -> Iterator[Difference]:
    for pk, stored, counted in sql.rows(WRONG_COMMENT_COUNTS):
        yield Difference(str(ThingId(Kind.POST, pk)), "comment_count", stored, counted)
        if repair:
            count_comments(pk, counted - stored)


def tree_counters(*, repair: bool) -> Iterator[Difference]:
    wrong = sql.rows(WRONG_TREE_COUNTERS)
    if repair:
        Comment.objects.lock_lines([pk for pk, *_ in wrong], while_audience_below=Audience.EVERYONE + 1)
    for pk, numchild, children, audience, widest, _ in wrong:
        for counter, stored, counted in (("numchild", numchild, children), ("audience", audience, widest)):
            if stored != counted:
                yield Difference(str(ThingId(Kind.COMMENT, pk)), counter, stored, counted)
        if repair:
            Comment.objects.filter(pk=pk).update(numchild=F("numchild") + (children - numchild))
            settle_audience(pk)
