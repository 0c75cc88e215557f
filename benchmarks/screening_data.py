"""Other people's real comments and labelled texts, on which screening is measured."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples"
CREDITS = (
    "Spam labels: the YouTube Spam Collection, by T. C. Alberto, J. V. Lochter and T. A. Almeida (2015).",
    "Toxicity labels: the Toxicity Dataset, by Surge AI (2021).",
)


@dataclass(frozen=True)
class RealComment:
    file: str
    thread: int
    author: str
    joined: datetime | None  # few archives say
    written: datetime
    body: str


def videos(samples: Path) -> dict[str, list[tuple[str, bool]]]:
    """The comments under each video, and whether each is spam."""
    found: dict[str, list[tuple[str, bool]]] = {}
    for row in _table(samples / "labelled/youtube_spam.csv"):
        found.setdefault(row["VIDEO"], []).append((row["CONTENT"], row["CLASS"] == "1"))
    return found


def rated_for_toxicity(samples: Path) -> list[tuple[str, bool]]:
    return [(row["text"], row["is_toxic"] == "Toxic") for row in _table(samples / "labelled/toxicity_en.csv")]


def real_comments(samples: Path) -> list[RealComment]:
    """Oldest first, each once, without those whose text or author is gone."""
    found = {}
    for path in sorted(samples.glob("archives/*json")):
        text = path.read_text()
        for row in _comments_in(
            [*map(json.loads, text.splitlines())] if path.suffix == ".ndjson" else json.loads(text)
        ):
            if not {row["body"], row["author"]} & {"[deleted]", "[removed]"}:
                joined = row.get("author_created_utc")
                found[row["id"]] = RealComment(
                    path.name,
                    int(row["link_id"].removeprefix("t3_"), 36),
                    row["author"],
                    _moment(joined) if joined else None,
                    _moment(row["created_utc"]),
                    row["body"],
                )
    return sorted(found.values(), key=lambda comment: comment.written)


def _comments_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if "body" in value and "link_id" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from _comments_in(part)


def _moment(seconds: str | float) -> datetime:
    return datetime.fromtimestamp(float(seconds), UTC)


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
