"""Goes through every row and every document again. It writes in place, so searches are answered meanwhile."""

from django.db import transaction

from core.postgres import sql
from search.backends import backend
from search.backends.interface import Subject
from search.backends.postgres import MODELS, PostgresBackend
from search.batches import MOST_ITEMS, in_batches, lengths
from search.documents import SOURCES
from search.indexing import index, take_turn
from search.models import Build
from search.words import stemmer_language

FORMAT = 1  # of the words and documents. A site that has another rebuilds by itself.
START = -1


def begin_if_outdated() -> None:
    """After an upgrade, a change of back end or language, or the loss of an index."""
    if not backend().is_prepared():
        Build.objects.all().delete()  # first, so that no crash can leave an empty index taken for full
        backend().prepare()
    if Build.objects.filter(index=_index()).count() < len(SOURCES):
        begin()


def empty_unused_tables() -> None:
    """Once OpenSearch has taken over, nothing else would take deleted text out of them."""
    for model in () if isinstance(backend(), PostgresBackend) else MODELS.values():
        if model._default_manager.exists():
            sql.rows(f"TRUNCATE {model._meta.db_table}")


@transaction.atomic
def begin() -> None:
    take_turn()
    for subject in SOURCES:
        position = START if _next_ids(subject, START) else None
        Build.objects.update_or_create(subject=subject, defaults={"index": _index(), "position": position})


def unfinished() -> dict[Subject, int]:
    """Each with the last id that is done, in the order in which they will be finished."""
    positions = dict(Build.objects.filter(index=_index()).values_list("subject", "position"))
    return {subject: at for subject in SOURCES if (at := positions.get(subject)) is not None}


def advance() -> bool:
    """Do one batch. False if none was left."""
    if not unfinished():
        return False
    with transaction.atomic():
        take_turn()
        for subject, position in list(unfinished().items())[:1]:
            index(subject, ids := _next_ids(subject, position))
            Build.objects.filter(subject=subject).update(position=max(ids, default=None))
    return True


def _next_ids(subject: Subject, position: int) -> list[int]:
    """Of documents too, since an index can be newer than a restored database."""
    rows = lengths(subject).filter(pk__gt=position)[:MOST_ITEMS]
    stored = backend().stored_ids(subject, after=position, most=MOST_ITEMS)
    return next(in_batches(dict.fromkeys(stored, 0) | dict(rows)), [])


def _index() -> str:
    return f"{backend().address}, format {FORMAT}, {stemmer_language()}"
