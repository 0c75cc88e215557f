"""Goes through every row and every document again. It writes in place, so searches are answered meanwhile."""

from django.db import transaction
from django.db.models import Func, IntegerField

from core.batches import MOST_ITEMS, by_length
from search.backends import backend
from search.backends.interface import Subject
from search.documents import SOURCES
from search.indexing import index, take_turn
from search.models import Build
from search.words import stemmer_language

FORMAT = 1  # of the words and documents. A site that has another rebuilds by itself.
START = -1


def begin_if_outdated() -> None:
    """After an upgrade, a change of back end or language, or the loss of an index."""
    if backend().prepare() or Build.objects.filter(index=_index()).count() < len(SOURCES):
        begin()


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
    model, text = SOURCES[subject]
    length = Func(text, function="octet_length", output_field=IntegerField())
    rows = model._base_manager.filter(pk__gt=position).order_by("pk").values_list("pk", length)[:MOST_ITEMS]
    lengths = dict.fromkeys(backend().stored_ids(subject, after=position, most=MOST_ITEMS), 0) | dict(rows)
    return next(by_length(sorted(lengths.items())), [])


def _index() -> str:
    return f"{backend().address}, format {FORMAT}, {stemmer_language()}"
