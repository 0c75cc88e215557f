"""Loads rows by key on the busiest paths, where making and planning a query costs more than running it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet

from core.postgres import sql

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Lookup(Generic[M]):
    """For a queryset that may defer and annotate, but has no filter, order, join or parameter."""

    rows: Callable[[], QuerySet[M]]
    key: str = "id"

    def one(self, key: int | str, *, lock: bool = False) -> M | None:
        return next(iter(self._load("%s FOR NO KEY UPDATE" if lock else "%s", key)), None)

    def many(self, ids: Iterable[int]) -> dict[int, M]:
        return {row.pk: row for row in self._load("ANY(%s::bigint[])", sql.id_array(ids))}

    def _load(self, equal_to: str, value: int | str) -> list[M]:
        model, select, fields, annotations = self._compiled
        found = []
        for values in sql.prepared_read(f"{select} WHERE {self.key} = {equal_to}", [value]):
            found.append(row := model.from_db(DEFAULT_DB_ALIAS, fields, values[: len(fields)]))
            vars(row).update(zip(annotations, values[len(fields) :], strict=True))
        return found

    @cached_property
    def _compiled(self) -> tuple[type[M], str, list[str], list[str]]:
        rows = self.rows()
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        select, _ = compiler.as_sql()
        fields = [column.target.attname for column, _, alias in compiler.select if not alias]
        return rows.model, select, fields, list(rows.query.annotation_select)
