"""Adds waiting deltas to the totals. One transaction deletes and adds, so a crash loses and repeats none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import Model

from accounts.models import User, user_tag
from core.caches.invalidation import expire
from core.events import publish
from core.ids import Kind, ThingId
from core.postgres import sql
from votes.events import TotalsChanged
from votes.models import votable_models

BATCH_SIZE = 5000
COUNTERS = ("ups", "downs", "comment_count", "claps")
TAKE_BATCH = f"""
    DELETE FROM votes_delta WHERE id = ANY(ARRAY(SELECT id FROM votes_delta ORDER BY id LIMIT %s))
    RETURNING kind, thing_id, author_id, karma, {", ".join(COUNTERS)}
"""

Sums = Mapping[int, Counter[str]]


@transaction.atomic
def tally() -> bool:
    """Apply one batch. True if more may be waiting."""
    sql.end_if_stalled()
    # One at a time and in order, so that no total passes through a value it never had.
    sql.lock_for_many_posts()
    deltas = sql.rows(TAKE_BATCH, [BATCH_SIZE])
    models = {int(model.thing_kind): model for model in votable_models()}
    totals: dict[int, defaultdict[int, Counter[str]]] = {kind: defaultdict(Counter) for kind in models}
    karma: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for kind, thing_id, author_id, points, *changes in deltas:
        if thing_id:
            totals[kind][thing_id].update(dict(zip(COUNTERS, changes, strict=True)))
        if author_id:
            karma[author_id][models[kind].karma_column] += points
    for kind, model in models.items():
        if totals[kind]:
            _add(model, model.tallied, totals[kind], model.lock_order)
            voted = [pk for pk, change in totals[kind].items() if change["ups"] != change["downs"]]
            publish(TotalsChanged(kind, list(totals[kind]), voted))
    if karma:
        _add(User, [model.karma_column for model in models.values()], karma, ["pk"])
    # A post's tag is its id. Comments are cached only in threads, which are rebuilt every few seconds.
    expire(*(str(ThingId(Kind.POST, pk)) for pk in totals[Kind.POST]), *map(user_tag, karma))
    return len(deltas) == BATCH_SIZE


def tally_all() -> None:
    while tally():
        pass


def _add(model: type[Model], columns: Sequence[str], sums: Sums, lock_order: Sequence[str]) -> None:
    rows = model._base_manager.filter(pk__in=sums).order_by(*lock_order)
    ids = list(rows.select_for_update(no_key=True).values_list("pk", flat=True))
    sql.rows(
        f"""
        UPDATE {model._meta.db_table} AS total
        SET {", ".join(f"{c} = total.{c} + change.{c}" for c in columns)}
        FROM unnest({", ".join(["%s::bigint[]"] * (len(columns) + 1))}) AS change (id, {", ".join(columns)})
        WHERE total.id = change.id
        """,
        [ids, *([sums[pk][column] for pk in ids] for column in columns)],
    )
