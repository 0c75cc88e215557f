"""When to look. The tally's events mark things, and the slow worker comes back to each after a pause."""

from collections.abc import Callable, Collection
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from comments.things.selectors import Thing
from core.postgres import sql
from moderation.brigades.models import FEWEST_ACCOUNTS, MODELS, Watch
from moderation.brigades.norms import site_is_settled
from votes.events import TotalsChanged

PAUSE = 120  # seconds
# A look reads all of a thing's votes, so the pause grows with them: a viral post costs no more than this.
VOTES_READ_A_SECOND = 100

WATCH = f"""
    INSERT INTO brigades_watch (kind, thing_id, due_at)
    SELECT %(kind)s, id, %(now)s + interval '1 second' * (
        {PAUSE} + (ups + downs - base_ups - base_downs) / {VOTES_READ_A_SECOND}
    ) FROM {{table}} WHERE id = ANY(%(ids)s::bigint[]) AND (
        SELECT true FROM votes_vote WHERE kind = %(kind)s AND thing_id = id
        OFFSET {FEWEST_ACCOUNTS - 1} LIMIT 1
    )
    ORDER BY id ON CONFLICT DO NOTHING
"""
TAKE_NEXT = """
    DELETE FROM brigades_watch WHERE (kind, thing_id) = (
        SELECT kind, thing_id FROM brigades_watch WHERE due_at <= %s
        ORDER BY due_at, kind, thing_id LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING kind, thing_id
"""


def note_votes(events: list[TotalsChanged]) -> None:
    for kind in MODELS if settings.SCREENING_ON else ():
        watch(kind, {pk for event in events if event.kind == kind for pk in event.ids}, timezone.now())


def watch(kind: int, ids: Collection[int], now: datetime) -> None:
    if ids:
        statement = WATCH.format(table=MODELS[kind]._meta.db_table)
        sql.rows(statement, {"kind": int(kind), "ids": sql.id_array(ids), "now": now})


def has_work(now: datetime) -> bool:
    due = Watch.objects.filter(due_at__lte=now)
    if not due.exists():
        return False
    if not (is_settled := site_is_settled(now)):
        due.delete()
    return is_settled


@transaction.atomic
def look_at_next(now: datetime, look: Callable[[Thing, datetime], None]) -> bool:
    """False if nothing was due. A worker that dies leaves the thing for the next."""
    for kind, pk in (taken := sql.rows(TAKE_NEXT, [now])):
        look(MODELS[kind].objects.get(pk=pk), now)
    return bool(taken)
