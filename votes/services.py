"""Writes votes and bookmarks. Whether a user may act on a thing is for the caller, who knows what it is."""

from collections.abc import Iterable

from accounts.models import User
from core.ids import ThingId
from core.postgres import sql
from votes.models import Bookmark, Shelf, Votable

# The row keeps its previous direction, so the delta is exact however requests race or repeat.
CAST = """
    WITH changed AS (
        INSERT INTO votes_vote AS vote (kind, thing_id, user_id, dir, prev, cast_at, counts)
        VALUES (%(kind)s, %(thing)s, %(voter)s, %(dir)s, 0, now(), true)
        ON CONFLICT (kind, thing_id, user_id) DO UPDATE
            SET prev = vote.dir, dir = excluded.dir, cast_at = excluded.cast_at
            WHERE vote.dir <> excluded.dir
        RETURNING dir, prev, counts
    )
    INSERT INTO votes_delta (kind, thing_id, actor_id, author_id, ups, downs, karma)
    SELECT %(kind)s, %(thing)s, %(voter)s, %(author)s,
           (dir = 1)::int - (prev = 1)::int, (dir = -1)::int - (prev = -1)::int, dir - prev
    FROM changed WHERE counts AND dir <> prev
"""
# This and CAST take turns on the row, and each writes the delta for the row as it found it. The voter is the
# delta's actor, so the score that they see does not flicker while it waits.
SET_COUNTED = """
    WITH changed AS (
        UPDATE votes_vote SET counts = %(counts)s
        WHERE kind = %(kind)s AND thing_id = %(thing)s AND user_id = ANY(%(voters)s::bigint[])
            AND counts <> %(counts)s
        RETURNING user_id, dir, CASE WHEN counts THEN 1 ELSE -1 END AS sign
    )
    INSERT INTO votes_delta (kind, thing_id, actor_id, author_id, ups, downs, karma)
    SELECT %(kind)s, %(thing)s, user_id, nullif(%(author)s::bigint, user_id),
           sign * (dir = 1)::int, sign * (dir = -1)::int, sign * dir
    FROM changed WHERE dir <> 0
"""
OWN_UPVOTE = """
    INSERT INTO votes_vote (kind, thing_id, user_id, dir, prev, cast_at, counts)
    VALUES (%s, %s, %s, 1, 0, now(), true)
"""


def cast_vote(*, voter: User, thing: Votable, direction: int) -> None:
    # A vote on one's own thing moves its score and earns no karma.
    author = None if thing.author_id == voter.pk else thing.author_id
    ids = {"kind": int(thing.thing_kind), "thing": thing.pk, "voter": voter.pk, "author": author}
    sql.prepared_rows(CAST, {**ids, "dir": direction})


def set_counted(thing: Votable, voter_ids: Iterable[int], *, counts: bool) -> None:
    """Take these people's votes out of the thing's totals and its author's karma, or put them back."""
    ids = {"kind": int(thing.thing_kind), "thing": thing.pk, "author": thing.author_id}
    sql.rows(SET_COUNTED, {**ids, "voters": sql.id_array(voter_ids), "counts": counts})


def record_own_upvote(thing: Votable, author: User) -> None:
    """For a thing that was just created with `ups=1`."""
    sql.prepared_rows(OWN_UPVOTE, [int(thing.thing_kind), thing.pk, author.pk])


def set_bookmark(*, user: User, thing_id: ThingId, shelf: Shelf, marked: bool) -> None:
    mark = {"user": user, "shelf": shelf, "kind": thing_id.kind, "thing_id": thing_id.pk}
    if marked:
        Bookmark.objects.bulk_create([Bookmark(**mark)], ignore_conflicts=True)
    else:
        Bookmark.objects.filter(**mark).delete()
