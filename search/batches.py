"""Writers take turns at the index, so each turn has to be short: about half a second."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Func, IntegerField, QuerySet

from search.backends.interface import Subject
from search.documents import SOURCES

MOST_ITEMS = 500
MOST_BYTES = 200_000


def lengths(subject: Subject) -> QuerySet[Any, tuple[int, int]]:
    """Each id with the length of its text, in order."""
    model, text = SOURCES[subject]
    length = Func(text, function="octet_length", output_field=IntegerField())
    return model._base_manager.order_by("pk").values_list("pk", length)


def in_batches(length_of: Mapping[int, int]) -> Iterator[list[int]]:
    batch: list[int] = []
    total = 0
    for pk in sorted(length_of):
        batch.append(pk)
        total += length_of[pk]
        if len(batch) == MOST_ITEMS or total >= MOST_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
