"""The votes that a look reads. Each query has a limit, and none needs an index that voters would pay for."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from comments.things.selectors import Thing
from core.ids import Kind, ThingId
from core.postgres import sql

REACH = timedelta(hours=48)
MOST_BALLOTS = 5000
MOST_PAST_VOTES = 40  # for each voter, on posts and again on comments

LATEST = f"""
    SELECT vote.user_id, dir, date_part('epoch', cast_at), date_part('epoch', created_at), network, counts
    FROM (
        SELECT * FROM votes_vote
        WHERE kind = %(kind)s AND thing_id = %(thing)s AND user_id <> %(author)s AND dir <> 0
            AND cast_at > %(since)s
        ORDER BY cast_at DESC LIMIT {MOST_BALLOTS}
    ) AS vote,
    LATERAL (
        SELECT created_at, (SELECT network FROM brigades_origin WHERE user_id = vote.user_id)
        FROM accounts_user WHERE id = vote.user_id LIMIT 1
    ) AS voter
    ORDER BY cast_at, vote.user_id
"""
# A site hands out its ids in order, so the highest are the latest things.
PAST = " UNION ALL ".join(
    f"""
    SELECT voter, {kind}, thing_id, post_id, community_id, dir, date_part('epoch', cast_at)
    FROM unnest(%(voters)s::bigint[]) AS voter,
    LATERAL (
        SELECT * FROM votes_vote WHERE user_id = voter AND kind = {kind} AND dir <> 0
        ORDER BY thing_id DESC LIMIT {MOST_PAST_VOTES}
    ) AS vote,
    LATERAL (
        SELECT {post} AS post_id, community_id FROM {table}
        WHERE id = thing_id AND author_id IS DISTINCT FROM voter LIMIT 1
    ) AS thing
    """
    for kind, table, post in ((Kind.POST, "posts_post", "id"), (Kind.COMMENT, "comments_comment", "post_id"))
)


class Ballot(NamedTuple):
    """Times are in seconds."""

    voter: int
    dir: int
    at: float
    joined: float
    network: int | None
    counts: bool

    @property
    def is_walk_in(self) -> bool:
        """The account was made in order to cast it, as honest people do when a post reaches them."""
        return self.at - self.joined < 10 * 60


class PastVote(NamedTuple):
    thing: ThingId
    post_id: int
    community_id: int
    dir: int
    at: float


def latest_ballots(thing: Thing, now: datetime) -> list[Ballot]:
    """Oldest first, and without the author's own."""
    ids = {"kind": int(thing.thing_kind), "thing": thing.pk, "author": thing.author_id or 0}
    return [Ballot(*row) for row in sql.rows(LATEST, {**ids, "since": now - REACH})]


def past_votes(voters: Iterable[int]) -> dict[int, list[PastVote]]:
    found: defaultdict[int, list[PastVote]] = defaultdict(list)
    for voter, kind, pk, *rest in sql.rows(PAST, {"voters": sql.id_array(voters)}):
        found[voter].append(PastVote(ThingId(Kind(kind), pk), *rest))
    return found
