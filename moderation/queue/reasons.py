"""A case's flags as moderators are shown them: reports are counted, and nobody is named."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from moderation.models import Flag, Source


class Reports(NamedTuple):
    rule: str | None
    reason: str | None
    times: int


class Reasons(NamedTuple):
    reports: list[Reports]  # the most frequent first
    findings: list[Flag]

    @property
    def report_count(self) -> int:
        return sum(alike.times for alike in self.reports)

    @property
    def rule(self) -> str | None:
        """The one that is cited most."""
        cited = Counter[str]()
        for alike in self.reports:
            cited.update({alike.rule: alike.times} if alike.rule else {})
        return max(cited, key=cited.__getitem__, default=None)


def reasons_of(flags: Iterable[Flag]) -> Reasons:
    flags = list(flags)
    said = Counter((flag.rule, flag.explanation) for flag in flags if flag.source == Source.REPORT)
    reports = [Reports(rule or None, reason or None, times) for (rule, reason), times in said.most_common()]
    return Reasons(reports, [flag for flag in flags if flag.source != Source.REPORT])
