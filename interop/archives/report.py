"""Accounts for every row of an import."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int


@dataclass
class Report:
    warn: Callable[[str], None]
    advance: Callable[[int], None]
    read: int = 0
    posts: int = 0
    comments: int = 0
    already_here: int = 0
    repeated: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def skip(self, place: Place, reason: str) -> None:
        self.skipped[reason] += 1
        self.warn(f"{place.file}:{place.line}: skipped, because {reason}")

    def summary(self) -> str:
        totals = {
            "Rows read": self.read,
            "Posts imported": self.posts,
            "Comments imported": self.comments,
            "Already here": self.already_here,
            "Repeated in the files": self.repeated,
            "Skipped": self.skipped.total(),
            **{f"  because {reason}": count for reason, count in self.skipped.most_common()},
        }
        return "\n".join(f"{label}: {count:,}" for label, count in totals.items())
