"""Holds a run at a larger scale against one at scale 1."""

from collections.abc import Iterator
from typing import Any

from benchmarks.report import Row, Target


def against(baseline: dict[str, Any], rows: list[Row]) -> Iterator[Row]:
    before = {row["name"]: row["figures"] for row in baseline["rows"]}
    ratios = {
        f"{row.name} ({figure.replace('_', ' ')})": value / before[row.name][figure]
        for row in rows
        for figure, value in row.figures.items()
        if figure.endswith("p50") and row.name in before and not row.is_optional
    }
    if ratios:
        worst = max(ratios, key=ratios.__getitem__)
        yield Row(
            "Every p50 against scale 1",
            {"worst": ratios[worst], **ratios},
            f"{min(ratios.values()):.2f} to {ratios[worst]:.2f} ×; the worst is {worst}",
            [Target("worst", "≤", 1.5, "{} {} ×")],
            [Target("worst", "≤", 1.1, "{} {} ×")],
        )
