"""Loads rows by id for the busiest paths, where making and planning the query costs more than running it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import BooleanField, Model, QuerySet
from django.db.models.expressions import RawSQL

from core import sql

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Lookup(Generic[M]):
    """As `rows().in_bulk(ids)`, for a queryset that defers and annotates but has no joins or parameters."""

    rows: Callable[[], QuerySet[M]]

    def __call__(self, ids: Iterable[int], *, lock: bool = False) -> dict[int, M]:
        model, statement, fields, annotations = self._compiled
        found = {}
        for values in sql.prepared_rows(statement + " FOR NO KEY UPDATE" * lock, [sql.id_array(ids)]):
            row = model.from_db(DEFAULT_DB_ALIAS, fields, values[: len(fields)])
            vars(row).update(zip(annotations, values[len(fields) :], strict=True))
            found[row.pk] = row
        return found

    @cached_property
    def _compiled(self) -> tuple[type[M], str, list[str], list[str]]:
        rows = self.rows().filter(RawSQL("id = ANY(%s::bigint[])", [None], BooleanField()))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        statement, _ = compiler.as_sql()
        fields = [column.target.attname for column, _, alias in compiler.select if not alias]
        return rows.model, statement, fields, list(rows.query.annotation_select)
