from collections.abc import Iterable
from functools import cache

from core import sql
from core.ids import Kind
from votes.models import votable_models

# One statement, and so one snapshot: no change is counted both in a total and as waiting.
OWN_TOTALS = """
    SELECT id, dir, {totals} FROM (
        SELECT thing_id AS id, sum(dir) AS dir, sum(ups) AS ups, sum(downs) AS downs,
               sum(comment_count) AS comment_count
        FROM (
            SELECT thing_id, dir, 0 AS ups, 0 AS downs, 0 AS comment_count FROM votes_vote
            WHERE user_id = %(user)s AND kind = {kind} AND thing_id = ANY(%(ids)s::bigint[])
            UNION ALL
            SELECT thing_id, 0, ups, downs, comment_count FROM votes_delta
            WHERE actor_id = %(user)s AND kind = {kind} AND thing_id = ANY(%(ids)s::bigint[])
        ) AS changes GROUP BY thing_id
    ) AS own JOIN {table} AS thing USING (id)
"""


def own_totals(user_id: int, kind: Kind, ids: Iterable[int]) -> dict[int, tuple[int, ...]]:
    """For the things that the user has voted on or just changed: their vote, then the `tallied` totals.

    Those include the user's own waiting changes, which everyone else sees after the next tally.
    """
    found = sql.prepared_rows(_statement(kind), {"user": user_id, "ids": sql.id_array(ids)})
    return {row[0]: row[1:] for row in found}


@cache
def _statement(kind: Kind) -> str:
    [model] = [model for model in votable_models() if model.thing_kind == kind]
    totals = ", ".join(f"thing.{counter} + own.{counter}" for counter in model.tallied)
    return OWN_TOTALS.format(totals=totals, kind=int(kind), table=model._meta.db_table)
