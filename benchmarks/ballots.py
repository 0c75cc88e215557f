"""The data set's votes: one row for each, in agreement with the totals."""

from collections.abc import Callable, Sequence
from random import Random

from django.db import transaction

from core.postgres import sql
from votes.models import Votable

BATCH_SIZE = 2000
STRIDE = 7919  # a prime, so that stepping through the users by it meets nobody twice

CAST = """
    INSERT INTO votes_vote (kind, thing_id, user_id, dir, prev, cast_at, counts)
    SELECT kind, id, %(first)s + (start + n * %(stride)s) %% %(users)s,
           CASE WHEN n <= ups THEN 1 ELSE -1 END, 0, at + (now() - at) * n / (total + 1), true
    FROM unnest(
        %(kinds)s::int[], %(ids)s::bigint[], %(ups)s::int[], %(totals)s::bigint[], %(starts)s::int[],
        %(times)s::timestamptz[]
    ) AS thing (kind, id, ups, total, start, at), generate_series(1, total) AS n
"""


def share_out(things: Sequence[Votable], votes: int, *, voters: int, random: Random) -> None:
    """Give the things exactly this many votes between them, the first the most."""
    weights = [(rank + 20) ** -0.8 for rank in range(len(things))]
    weight_left = sum(weights)
    for thing, weight in zip(things, weights, strict=True):
        total = min(round(votes * weight / weight_left), voters // 2)
        votes, weight_left = votes - total, max(weight_left - weight, weights[-1])
        thing.downs = round(total * random.betavariate(1.2, 6))
        thing.ups = total - thing.downs


def cast_ballots(
    things: Sequence[Votable], users: list[int], random: Random, advance: Callable[[int], None]
) -> None:
    voted = [thing for thing in things if thing.ups or thing.downs]
    for start in range(0, len(voted), BATCH_SIZE):
        batch = voted[start : start + BATCH_SIZE]
        totals = [thing.ups + thing.downs for thing in batch]
        params = {
            "kinds": [int(thing.thing_kind) for thing in batch],
            "ids": [thing.pk for thing in batch],
            "ups": [thing.ups for thing in batch],
            "totals": totals,
            "starts": [random.randrange(len(users)) for _ in batch],
            "times": [thing.created_at for thing in batch],
        }
        with transaction.atomic():
            # Checking the foreign key of every row would double the time.
            sql.rows("SET LOCAL session_replication_role = replica")
            sql.rows(CAST, {**params, "first": users[0], "users": len(users), "stride": STRIDE})
        advance(sum(totals))
