"""A compiled config."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.text import tidy_line
from moderation.automod.language.searches import Search

REMOVALS = ("remove", "spam", "filter")
VERDICTS = ("remove", "spam", "approve")  # the actions that take an item out of the queue


class Target(StrEnum):
    POST = "submission"
    COMMENT = "comment"
    AUTHOR = "author"
    COMMUNITY = "subreddit"


class Note(NamedTuple):
    """An error or a warning."""

    rule: int
    line: int
    message: str

    def __str__(self) -> str:
        words = _("Rule {rule}, line {line}: {message}")
        return tidy_line(words.format(rule=self.rule, line=self.line, message=self.message))


class SearchCheck(NamedTuple):
    name: str  # as in {{match-name}}
    fields: tuple[str, ...]
    is_negated: bool
    search: Search


class Comparison(NamedTuple):
    fact: str
    compare: Callable[[Any, Any], bool]
    value: Any


@dataclass
class Group:
    """What a rule asks of, and does to, one thing: the item, its author, its post or its community."""

    searches: list[SearchCheck] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    thresholds: list[Comparison] = field(default_factory=list)
    actions: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    needs_crosspost: bool = False

    @property
    def has_checks(self) -> bool:
        return bool(self.searches or self.comparisons or self.thresholds)

    def checks(self, fact: str) -> bool:
        return any(fact in check.fields for check in self.searches) or any(
            comparison.fact == fact for comparison in self.comparisons
        )


@dataclass
class Rule:
    number: int
    line: int
    digest: str
    targets: set[Target] = field(default_factory=lambda: {Target.POST, Target.COMMENT})
    item: Group = field(default_factory=Group)
    subgroups: dict[str, Group] = field(default_factory=dict)
    post_type: str = ""  # such as "link"
    never_fires: bool = False

    @cached_property
    def action(self) -> str:
        return str(self.item.actions.get("action", ""))

    @cached_property
    def removes(self) -> bool:
        return self.action in REMOVALS

    @property
    def groups(self) -> list[Group]:
        return [self.item, *self.subgroups.values()]

    @cached_property
    def exempts_moderators(self) -> bool:
        return bool(self.item.options.get("moderators_exempt", self.removes or self.action == "report"))

    @property
    def deeds(self) -> list[str]:
        """Such as "remove", "comment" and "author.set_flair"."""
        groups = {"": self.item} | {f"{name}.": group for name, group in self.subgroups.items()}
        return [
            prefix + (value if key == "action" else key)
            for prefix, group in groups.items()
            for key, value in group.actions.items()
        ]

    def fires_again(self, *, on_report: bool) -> bool:
        speaks = not self.item.actions.keys().isdisjoint(("comment", "message", "modmail"))
        if speaks or any(group.actions.get("action") == "report" for group in self.groups):
            return False
        # Or any reader could, with a report, lock or pin again what a moderator has just freed.
        return not on_report or bool(self.action)


@dataclass
class Config:
    rules: list[Rule] = field(default_factory=list)  # in the order of the text
    in_turn: dict[Target, list[Rule]] = field(default_factory=dict)  # in the order that they run
    warnings: list[Note] = field(default_factory=list)
    # The flair templates that it names, each as the message of a note.
    templates: list[tuple[Target, Note]] = field(default_factory=list)
    regex_weight: int = 0
