from collections.abc import Iterable, Mapping
from functools import cache

from core.ids import Kind
from core.postgres import sql
from votes.models import votable_models

# One statement, and so one snapshot: no change is counted both in a total and as waiting.
OWN_TOTALS = """
    SELECT {kind}, id, ARRAY[shelves, dir, {totals}] FROM (
        SELECT thing_id AS id, sum(dir) AS dir, sum(ups) AS ups, sum(downs) AS downs,
               sum(comment_count) AS comment_count, sum(claps) AS claps, sum(shelf) AS shelves
        FROM (
            SELECT thing_id, dir, (dir = 1 AND NOT counts)::int AS ups,
                   (dir = -1 AND NOT counts)::int AS downs, 0 AS comment_count, 0 AS claps, 0 AS shelf
            FROM votes_vote
            WHERE user_id = %(user)s AND kind = {kind} AND thing_id = ANY(%(ids_{kind})s::bigint[])
            UNION ALL
            SELECT thing_id, 0, ups, downs, comment_count, claps, 0 FROM votes_delta
            WHERE actor_id = %(user)s AND kind = {kind} AND thing_id = ANY(%(ids_{kind})s::bigint[])
            UNION ALL
            SELECT thing_id, 0, 0, 0, 0, 0, shelf FROM votes_bookmark
            WHERE user_id = %(user)s AND kind = {kind} AND thing_id = ANY(%(ids_{kind})s::bigint[])
        ) AS changes GROUP BY thing_id
    ) AS own JOIN {table} AS thing USING (id)
"""


def own_totals(user_id: int, ids: Mapping[Kind, Iterable[int]]) -> dict[Kind, dict[int, tuple[int, ...]]]:
    """For the things that the user has marked or just changed: the shelves, the vote, the `tallied` totals.

    The totals include the user's own waiting changes, which everyone else sees after the next tally, and
    their vote even if it is discounted.
    """
    params = {f"ids_{kind}": sql.id_array(of_kind) for kind, of_kind in ids.items()}
    found: dict[Kind, dict[int, tuple[int, ...]]] = {kind: {} for kind in ids}
    for kind, pk, totals in sql.prepared_read(_statement(*ids), {"user": user_id, **params}):
        found[kind][pk] = tuple(totals)
    return found


@cache
def _statement(*kinds: Kind) -> str:
    return " UNION ALL ".join(
        OWN_TOTALS.format(
            totals=", ".join(f"thing.{counter} + own.{counter}" for counter in model.tallied),
            kind=model.thing_kind,
            table=model._meta.db_table,
        )
        for model in votable_models()
        if model.thing_kind in kinds
    )
