"""A community's rules: citing one, and changing the list."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities.models import Community, Rule, RuleKind, ShownRule
from core.ids import Kind
from core.markdown import render_markdown
from core.text import tidy_line, tidy_markdown

MAX_RULES = 15


class Wording(NamedTuple):
    title: str
    description: str
    kind: str
    violation: str

    @classmethod
    def of(cls, rule: Rule) -> Self:
        return cls._make(getattr(rule, field) for field in cls._fields)


def rules_for(community: Community, kind: Kind) -> list[ShownRule]:
    apply = {RuleKind.ALL, RuleKind.POST if kind == Kind.POST else RuleKind.COMMENT}
    return [rule for rule in community.about.rules if rule.kind in apply]


def rule_titled(community: Community, typed: str) -> str:
    """Its title as the community spells it, or nothing. The words for breaking it find it too."""
    rules = community.about.rules[::-1]
    titles = {rule.violation.casefold(): rule.title for rule in rules if rule.violation}
    titles |= {rule.title.casefold(): rule.title for rule in rules}
    return titles.get(tidy_line(typed).casefold(), "")


def cited_rule(community: Community, typed: str) -> str:
    """The title of the rule with that title or number."""
    numbered = {str(number): rule.title for number, rule in enumerate(community.about.rules, 1)}
    title = rule_titled(community, typed) or numbered.get(typed := tidy_line(typed), "")
    if typed and not title:
        message = _("{community} has no such rule. Give a rule's number or its title.")
        raise ValidationError({"rule": message.format(community=community)})
    return title


def replace_rules(community: Community, typed: Sequence[Mapping[str, str]]) -> bool:
    """The caller has locked the community and checked who is asking. False if nothing changed."""
    stored = list(community.rules.all())
    by_title = {rule.title: rule for rule in stored}
    wanted = [one for rule in typed if (one := _tidied(rule, by_title)).title or one.description]
    if len(wanted) > MAX_RULES:
        raise ValidationError({"rules": _("A community can have up to {most} rules.").format(most=MAX_RULES)})
    for number, one in enumerate(wanted, 1):
        if not 0 < len(one.title) <= 100 or len(one.description) > 500:
            message = _("Rule {number} needs a title of up to 100 characters; its details can have 500.")
            raise ValidationError({"rules": message.format(number=number)})
        if len(one.violation) > 100:
            message = _("The reason for reporting rule {number} can have 100 characters.")
            raise ValidationError({"rules": message.format(number=number)})
    if wanted == [Wording.of(rule) for rule in stored]:
        return False
    # A rule that keeps its title keeps its row, so that what refers to it stays right.
    kept = []
    for position, one in enumerate(wanted):
        rule = by_title.pop(one.title, None) or Rule(community=community)
        vars(rule).update(one._asdict(), position=position, description_html=render_markdown(one.description))
        rule.save()
        kept.append(rule.pk)
    community.rules.exclude(pk__in=kept).delete()
    return True


def rules_with(
    community: Community, title: str | None, rule: Mapping[str, str] | None
) -> list[Mapping[str, str]]:
    """The stored list, with one rule added, changed or dropped."""
    rules: list[Mapping[str, str]] = [Wording.of(one)._asdict() for one in community.rules.all()]
    places = {one["title"].casefold(): place for place, one in enumerate(rules)}
    if (place := len(rules) if title is None else places.get(tidy_line(title).casefold())) is None:
        raise ValidationError({"rule": _("{community} has no such rule.").format(community=community)})
    if rule is not None:
        if not (new_title := tidy_line(rule["title"])):
            raise ValidationError({"title": ValidationError(_("This cannot be empty."), "empty")})
        if places.get(new_title.casefold(), place) != place:
            raise ValidationError({"title": _("There is already a rule with that title.")})
    return [*rules[:place], *([] if rule is None else [rule]), *rules[place + 1 :]]


def _tidied(typed: Mapping[str, str], stored: Mapping[str, Rule]) -> Wording:
    """A caller that knows nothing of the kind or the violation leaves them as they are."""
    old = stored.get(title := tidy_line(typed.get("title", "")), Rule())
    kind, violation = typed.get("kind") or old.kind, tidy_line(typed.get("violation", old.violation))
    description = tidy_markdown(typed.get("description", ""))
    return Wording(title, description, RuleKind(kind).value, "" if violation == title else violation)
