"""Which rules fire on an item. It changes nothing, so the dry run shares it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from communities.flair.services import MAX_CLASS, MAX_TEXT
from communities.flair.worn import Worn, resolved
from communities.models import FlairKind
from moderation.automod.items import ItemFacts, PostFacts
from moderation.automod.language.rules import Comparison, Config, Group, Rule, SearchCheck
from moderation.automod.language.searches import Match, OutOfTime, Searcher
from moderation.automod.placeholders import Placeholders

ITEM = ""  # in place of a sub-group's name
MOST_FIRINGS = 25  # on one item, since each can write a reply and two messages inside the request


@dataclass
class Fired:
    rule: Rule
    words: Placeholders
    # By group.
    flair: dict[str, Worn] = field(default_factory=dict)
    approves: set[str] = field(default_factory=set)

    @property
    def has_effect(self) -> bool:
        """An approval needs something to approve, and flair a place."""
        others = (deed for deed in self.rule.deeds if not deed.endswith(("approve", "set_flair")))
        return bool(self.flair or self.approves or any(others))


@dataclass
class Outcome:
    fired: list[Fired] = field(default_factory=list)
    timed_out: Rule | None = None


def evaluate(config: Config, facts: ItemFacts, skips: Callable[[Rule], bool] = lambda rule: False) -> Outcome:
    outcome, searcher = Outcome(), Searcher()
    for rule in config.in_turn[facts.kind]:
        if skips(rule):
            continue
        try:
            matches = _matches_of(rule, facts, searcher)
        except OutOfTime:
            return Outcome(timed_out=rule)
        if matches is not None and (fired := _fire(rule, facts, Placeholders(facts, matches))).has_effect:
            outcome.fired.append(fired)
            if rule.removes or len(outcome.fired) == MOST_FIRINGS:
                break
    return outcome


def groups_of(rule: Rule, facts: ItemFacts) -> list[tuple[str, Group, Any]]:
    """Each with its name and what it is about."""
    subgroups = [(name, group, getattr(facts, name)) for name, group in rule.subgroups.items()]
    return [(ITEM, rule.item, facts), *subgroups]


def _matches_of(rule: Rule, facts: ItemFacts, searcher: Searcher) -> dict[str, Match] | None:
    if rule.post_type and isinstance(facts, PostFacts) and rule.post_type not in facts.types:
        return None
    if rule.exempts_moderators and facts.author and facts.author.is_moderator:
        return None
    matches = _check(rule.item, facts, searcher)
    # The item comes first: its facts are at hand, while its author's take a query.
    for name, group in rule.subgroups.items() if matches is not None else ():
        if (subject := getattr(facts, name)) is None or _check(group, subject, searcher) is None:
            return None
    return matches


def _check(group: Group, subject: Any, searcher: Searcher) -> dict[str, Match] | None:
    """What its searches found, if it holds."""
    without_quotes = group.options.get("ignore_blockquotes", False)
    if not all(_holds(comparison, subject, without_quotes) for comparison in group.comparisons):
        return None
    if group.needs_crosspost and not subject.original:
        return None
    matches, searched = {}, False
    for check in group.searches:
        if texts := _texts(check, subject, without_quotes):
            match = next(filter(None, (searcher.find(check.search, text) for text in texts)), None)
            if (match is None) != check.is_negated:
                return None
            searched = True
            if match:
                matches[check.name] = match
    if group.searches and not searched:
        return None
    if group.thresholds:
        enough: Callable[..., bool] = any if group.options.get("satisfy_any_threshold") else all
        if subject.is_suspended or not enough(_holds(one, subject) for one in group.thresholds):
            return None
    return matches


def _holds(comparison: Comparison, subject: Any, without_quotes: bool = False) -> bool:
    if comparison.fact in ("body_longer_than", "body_shorter_than"):
        fact = subject.body_length(without_quotes=without_quotes)
    else:
        fact = getattr(subject, comparison.fact)
    return fact is not None and comparison.compare(fact, comparison.value)


def _texts(check: SearchCheck, subject: Any, without_quotes: bool) -> list[str]:
    texts: list[str] = []
    for name in check.fields:
        if name == "body":
            texts += subject.bodies_to_check(without_quotes=without_quotes)
        elif hasattr(type(subject), name) and (text := getattr(subject, name)) is not None:
            texts += text if isinstance(text, list) else [text]
    return texts


def _fire(rule: Rule, facts: ItemFacts, words: Placeholders) -> Fired:
    fired = Fired(rule, words)
    for name, group, subject in groups_of(rule, facts):
        if group.actions.get("action") == "approve" and _can_approve(rule, group, subject):
            fired.approves.add(name)
        wanted = group.actions.get("set_flair")
        if wanted and (group.options.get("overwrite_flair") or not any(subject.flair)):
            text, css_class = words.as_line(wanted.text, MAX_TEXT), words.as_line(wanted.css_class, MAX_CLASS)
            kind = FlairKind.POST if isinstance(subject, PostFacts) else FlairKind.USER
            flair = resolved(
                facts.scene.community.about, kind, wanted._replace(text=text, css_class=css_class)
            )
            if flair is not None:
                fired.flair[name] = subject.flair = flair
    return fired


def _can_approve(rule: Rule, group: Group, subject: ItemFacts) -> bool:
    if not (subject.held_as_spam or (group.checks("reports") and subject.reports)):
        return False
    names_author = group is rule.item and rule.subgroups.get("author", Group()).checks("name")
    return names_author or not (subject.author and subject.author.is_suspended)
