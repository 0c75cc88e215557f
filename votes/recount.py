"""A stored total plus its waiting deltas must equal the count. A repair is one more delta."""

from collections.abc import Iterator

from core.ids import ThingId
from core.postgres import sql
from core.recount import Difference
from votes.models import Delta, votable_models

WRONG_TOTALS = """
    SELECT * FROM (
        SELECT id,
               thing.ups + coalesce(waiting.ups, 0) AS stored_ups,
               base_ups + coalesce(voted.ups, 0) AS counted_ups,
               thing.downs + coalesce(waiting.downs, 0) AS stored_downs,
               base_downs + coalesce(voted.downs, 0) AS counted_downs
        FROM {table} AS thing
        LEFT JOIN (
            SELECT thing_id AS id, sum(ups) AS ups, sum(downs) AS downs
            FROM votes_delta WHERE kind = %(kind)s GROUP BY 1
        ) AS waiting USING (id)
        LEFT JOIN (
            SELECT thing_id AS id,
                   count(*) FILTER (WHERE dir = 1) AS ups, count(*) FILTER (WHERE dir = -1) AS downs
            FROM votes_vote WHERE kind = %(kind)s AND counts GROUP BY 1
        ) AS voted USING (id)
    ) AS totals WHERE (stored_ups, stored_downs) <> (counted_ups, counted_downs)
"""

WRONG_KARMA = """
    SELECT id, username, stored::bigint, counted::bigint FROM accounts_user JOIN (
        SELECT id, sum(stored) AS stored, sum(counted) AS counted FROM (
            SELECT id, {column} AS stored, 0 AS counted FROM accounts_user
            UNION ALL SELECT author_id, karma, 0 FROM votes_delta WHERE kind = %(kind)s
            UNION ALL SELECT author_id, 0, base_ups - base_downs FROM {table}
            UNION ALL SELECT author_id, 0, dir FROM {table} AS thing
                JOIN votes_vote AS vote ON vote.kind = %(kind)s AND thing_id = thing.id
                WHERE counts AND user_id <> author_id
        ) AS parts GROUP BY id
    ) AS totals USING (id) WHERE stored <> counted
"""


def vote_totals(*, repair: bool) -> Iterator[Difference]:
    for model in votable_models():
        kind = model.thing_kind
        query = WRONG_TOTALS.format(table=model._meta.db_table)
        for pk, ups, true_ups, downs, true_downs in sql.rows(query, {"kind": int(kind)}):
            for counter, stored, counted in (("ups", ups, true_ups), ("downs", downs, true_downs)):
                if stored != counted:
                    yield Difference(str(ThingId(kind, pk)), counter, stored, counted)
            if repair:
                Delta.objects.create(kind=kind, thing_id=pk, ups=true_ups - ups, downs=true_downs - downs)


def karma(*, repair: bool) -> Iterator[Difference]:
    for model in votable_models():
        query = WRONG_KARMA.format(table=model._meta.db_table, column=model.karma_column)
        for pk, username, stored, counted in sql.rows(query, {"kind": int(model.thing_kind)}):
            yield Difference(f"u/{username}", model.karma_column, stored, counted)
            if repair:
                Delta.objects.create(kind=model.thing_kind, author_id=pk, karma=counted - stored)
