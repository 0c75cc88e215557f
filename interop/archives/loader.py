"""Carries out the plan: cuts it into batches, and has each stored once the batches above it are."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any

from django.db import connection

from communities.services import imported_community
from core.postgres import sql
from interop.archives.crossposts import link_crossposts
from interop.archives.flair import dress_authors
from interop.archives.planning import ARRIVES, COMMENT, POST, Verdict
from interop.archives.staging import streamed
from interop.archives.storing import store
from moderation.acts import PIN_SLOTS
from search.indexing import settle_bulk

BATCH_SIZE = 1500
BATCH_BYTES = 2**20
SETTLE_EVERY = 50_000  # rows
WRITES = (Verdict.NEW, Verdict.FILL, Verdict.GAP, Verdict.TAKE_DOWN)
IS_WRITE = f"verdict IN ({', '.join(map(repr, map(str, WRITES)))})"

# If any row says "private", that comes first in the alphabet and wins.
COMMUNITIES = f"""
    SELECT min(community), min(access) FROM threads
    WHERE post_id IN (SELECT post_id FROM plan WHERE {IS_WRITE}) GROUP BY upper(community)
"""
# Each row says whether it was pinned when it was fetched. Only the newest can still be.
UNPIN_OLD_POSTS = f"""
    UPDATE plan SET stickied = false WHERE kind = {POST} AND stickied AND id NOT IN (
        SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY upper(community) ORDER BY created DESC, id) AS place
            FROM plan JOIN threads USING (post_id)
            WHERE kind = {POST} AND stickied AND {ARRIVES} AND is_imported
        ) AS pinned WHERE place <= {len(PIN_SLOTS)}
    )
"""
# A thread at a time, its post first and every comment after its parent.
STEPS = f"""
    SELECT verdict, plan.kind, plan.id, post_id, plan.parent_id, plan.created, plan.stickied,
           threads.community, file, data
    FROM plan JOIN threads USING (post_id)
    LEFT JOIN (SELECT ctid AS source, file, data FROM staged_rows) AS row USING (source) WHERE {IS_WRITE}
    ORDER BY post_id, plan.kind DESC, depth, CASE WHEN depth > 0 THEN plan.parent_id END, plan.id
"""
VERDICT, KIND, ID, POST_ID, PARENT_ID, DATA = 0, 1, 2, 3, 4, -1

Batch = list[tuple[Any, ...]]  # rows of STEPS; plain tuples travel to a worker several times as fast
Things = set[tuple[int, int]]


class Loader:
    def __init__(self, pool: Executor, *, most: int, advance: Callable[[int], None]) -> None:
        """`most` is how many batches may be on their way at once."""
        self.pool, self.most, self.advance = pool, most, advance
        self.pending: dict[Future[None], Things] = {}  # with what each brings

    def load(self, total: int, *, unescaped: Collection[int]) -> None:
        """`unescaped` numbers the files that are."""
        for name, access in streamed(COMMUNITIES):
            imported_community(name, access)
        sql.rows(UNPIN_OLD_POSTS)
        dress_authors(unescaped)
        # A merge is PostgreSQL's work, and needs no process here.
        with ThreadPoolExecutor(1) as merger:
            try:
                self._store_all(total, unescaped, merger)
            finally:  # so that no batch is still being written when the next import may start
                wait([batch for batch in self.pending if not batch.cancel()])
        settle_bulk()
        link_crossposts()

    def _store_all(self, total: int, unescaped: Collection[int], merger: Executor) -> None:
        unsettled, merge = 0, merger.submit(lambda: None)
        for batch in _batches(streamed(STEPS)):
            # A filled placeholder takes stored comments along, which any other batch may be adding to.
            goes_alone = any(step[VERDICT] == Verdict.FILL and step[PARENT_ID] for step in batch)
            self._wait(until_under=1 if goes_alone else self.most, needs=_needed_by(batch))
            self.pending[self.pool.submit(store, batch, unescaped)] = {(one[KIND], one[ID]) for one in batch}
            total, unsettled = total - len(batch), unsettled + len(batch)
            # More often towards the end, since the last merge has no other work beside it.
            if merge.done() and unsettled >= min(SETTLE_EVERY, max(total, SETTLE_EVERY // 4)):
                merge.result()
                merge, unsettled = merger.submit(_settle_on_a_thread), 0
            if goes_alone:
                self._wait(until_under=1)
        self._wait(until_under=1)
        merge.result()

    def _wait(self, *, until_under: int, needs: Things | None = None) -> None:
        while len(self.pending) >= until_under or (
            needs and any(needs & one for one in self.pending.values())
        ):
            for done in wait(self.pending, return_when=FIRST_COMPLETED).done:
                done.result()
                self.advance(len(self.pending.pop(done)))


def _settle_on_a_thread() -> None:
    with closing(connection):
        settle_bulk(while_adding=True)


def _batches(steps: Iterator[tuple[Any, ...]]) -> Iterator[Batch]:
    """They end with a thread where they can, so that most need not wait for the one before."""
    batch: Batch = []
    size = 0
    for step in steps:
        room = 2 if batch and step[POST_ID] == batch[-1][POST_ID] else 1
        if len(batch) >= room * BATCH_SIZE or size >= room * BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(step)
        size += len(step[DATA] or "")
    if batch:
        yield batch


def _needed_by(batch: Batch) -> Things:
    return {(COMMENT, step[PARENT_ID]) if step[PARENT_ID] else (POST, step[POST_ID]) for step in batch}
