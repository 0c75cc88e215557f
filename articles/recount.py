from collections.abc import Iterator

from core.ids import Kind
from core.postgres import sql
from core.recount import Difference
from posts.models import post_tag
from votes.models import Delta

WRONG_TOTALS = f"""
    SELECT post_id, stored::bigint, counted FROM (
        SELECT post_id, sum(stored) AS stored, sum(counted) AS counted FROM (
            SELECT id AS post_id, claps AS stored, 0 AS counted FROM posts_post WHERE claps <> 0
            UNION ALL SELECT thing_id, claps, 0 FROM votes_delta WHERE kind = {Kind.POST} AND claps <> 0
            UNION ALL SELECT article_id, 0, count FROM articles_clap
        ) AS parts GROUP BY post_id
    ) AS totals WHERE stored <> counted
"""


def claps(*, repair: bool) -> Iterator[Difference]:
    for pk, stored, counted in sql.rows(WRONG_TOTALS):
        yield Difference(post_tag(pk), "claps", stored, counted)
        if repair:
            Delta.objects.create(kind=Kind.POST, thing_id=pk, claps=counted - stored)
