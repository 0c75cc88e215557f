"""Accounts for every row of an import."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from comments.models import MAX_DEPTH
from core.ids import Kind
from core.postgres import sql
from interop.archives.parsing import Parsed
from interop.archives.planning import Verdict
from interop.archives.staging import streamed

REASONS = {
    Verdict.HOMELESS: "it names no subreddit, and its post is neither in the files nor on this site",
    Verdict.POST_ELSEWHERE: "its {id} belongs to a post in another community",
    Verdict.COMMENT_ELSEWHERE: "its id belongs to a comment on another post",
    Verdict.PARENT_ELSEWHERE: "its parent_id belongs to a comment on another post",
    Verdict.WRITTEN_HERE: "its id belongs to something that was written on this site",
    Verdict.LOCAL: "r/{community} was created on this site (--merge adds to it)",
    Verdict.PRIVATE: "it is private, and r/{community} is open to read here (make that private first)",
    Verdict.LOOP: "a comment above it is its own ancestor",
    Verdict.TOO_DEEP: "it, or a reply to it, is more than {deepest:,} levels deep",
}
SKIPPED = f"""
    SELECT file, line, plan.kind, verdict, threads.community
    FROM plan JOIN threads USING (post_id) JOIN staged_rows AS row ON row.ctid = source
    WHERE verdict IN ({", ".join(f"'{verdict}'" for verdict in REASONS)}) ORDER BY file, line
"""


@dataclass
class Report:
    files: Sequence[str]
    warn: Callable[[str], None]
    read: Counter[int] = field(default_factory=Counter)  # by file
    verdicts: Counter[tuple[str, int]] = field(default_factory=Counter)  # with the kind
    unwanted: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    damage: dict[int, str] = field(default_factory=dict)  # by file
    left_out: int = 0
    cut_branches: int = 0

    def note_piece(self, parsed: Parsed) -> None:
        self.read[parsed.file] += len(parsed.staged) + len(parsed.skipped) + parsed.unwanted
        self.unwanted += parsed.unwanted
        self.left_out += parsed.left_out
        self.cut_branches += parsed.cut_branches
        for line, reason in parsed.skipped:
            self._skip(parsed.file, line, reason)
        if parsed.damage:
            self.damage.setdefault(parsed.file, parsed.damage)

    def note_plan(self) -> None:
        for verdict, kind, count in sql.rows("SELECT verdict, kind, count(*) FROM plan GROUP BY 1, 2"):
            self.verdicts[verdict, kind] = count
        for file, line, kind, verdict, community in streamed(SKIPPED):
            whose = "id" if kind == Kind.POST else "post's id"
            reason = REASONS[verdict].format(id=whose, community=community, deepest=MAX_DEPTH)
            self._skip(file, line, reason)

    def count(self, *verdicts: Verdict, kind: Kind | None = None) -> int:
        return sum(self.verdicts[verdict, one] for verdict in verdicts for one in ([kind] if kind else Kind))

    def summary(self) -> str:
        """The figures of the first paragraph add up to its first."""
        always = {
            "Rows read": self.read.total(),
            "Posts imported": self.count(Verdict.NEW, Verdict.FILL, kind=Kind.POST),
            "Comments imported": self.count(Verdict.NEW, Verdict.FILL, kind=Kind.COMMENT),
            "Already here": self.count(Verdict.HERE),
            "Repeated in the files": self.count(Verdict.REPEATED),
        }
        sometimes = {
            "Taken down since an earlier import": self.count(Verdict.TAKE_DOWN),
            "In other communities": self.unwanted + self.count(Verdict.UNWANTED),
        }
        reasons = {f"  because {reason}": count for reason, count in self.skipped.most_common()}
        rows = [*(f"{label}: {count:,}" for label, count in always.items()), *_lines(sometimes)]
        rows += [f"Skipped: {self.skipped.total():,}", *_lines(reasons)]
        notes = _lines(
            {
                "Placeholders made for missing posts": self.count(Verdict.GAP, kind=Kind.POST),
                "Placeholders made for missing comments": self.count(Verdict.GAP, kind=Kind.COMMENT),
                "Earlier placeholders filled": self.count(Verdict.FILL),
                "Comments that the saved threads leave out": self.left_out,
                "Deep branches that they leave out, of unknown size": self.cut_branches,
            }
        )
        notes += [
            f"{self.files[file]} {how}. The rows before that are kept." for file, how in self.damage.items()
        ]
        notes += [f"{name} holds no rows." for file, name in enumerate(self.files) if not self.read[file]]
        return "\n".join([*rows, "", *notes]).strip()

    def _skip(self, file: int, line: int, reason: str) -> None:
        self.skipped[reason] += 1
        self.warn(f"{self.files[file]}:{line}: skipped, because {reason}")


def _lines(counts: dict[str, int]) -> list[str]:
    return [f"{label}: {count:,}" for label, count in counts.items() if count]
