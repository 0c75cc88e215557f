"""The benchmark's findings, as a table or as JSON."""

import json
import operator
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

COMPARISONS = {"≥": operator.ge, "<": operator.lt, "≤": operator.le, "=": operator.eq}


@dataclass(frozen=True)
class Target:
    """A bound on one of a row's figures. `words` holds a place for the sign and the bound."""

    figure: str
    sign: str
    bound: float
    words: str

    def __str__(self) -> str:
        return self.words.format(self.sign, self.bound)

    def is_met(self, figures: dict[str, float]) -> bool:
        return bool(COMPARISONS[self.sign](figures[self.figure], self.bound))


@dataclass(frozen=True)
class Row:
    name: str
    figures: dict[str, float]
    result: str
    must: list[Target] = field(default_factory=list)
    aim: list[Target] = field(default_factory=list)
    is_optional: bool = False  # the whole row is an aim

    @property
    def verdict(self) -> str:
        if not all(target.is_met(self.figures) for target in self.must):
            return "below aim" if self.is_optional else "MISSED"
        if self.aim or self.is_optional:
            return "aim met" if all(target.is_met(self.figures) for target in self.aim) else "met"
        return "met" if self.must else ""


def print_table(heading: str, rows: Iterable[Row]) -> None:
    table = Table("Scenario", "Result", "Must reach", "Aim for", "", box=box.MARKDOWN, show_edge=True)
    for row in rows:
        targets = (", ".join(map(str, group)) for group in (row.must, row.aim))
        table.add_row(row.name, row.result, *targets, row.verdict)
    console = Console(markup=False, highlight=False)
    console.print(heading)
    (console if console.is_terminal else Console(markup=False, width=300)).print(table)


def print_json(facts: dict[str, Any], rows: Iterable[Row]) -> None:
    found = [
        {**asdict(row), "must": [*map(str, row.must)], "aim": [*map(str, row.aim)], "verdict": row.verdict}
        for row in rows
    ]
    print(json.dumps({**facts, "rows": found}, indent=2))
