from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities.models import Community
from core.text import tidy_line


def rule_titles(community: Community) -> list[str]:
    return [rule.title for rule in community.about.rules]


def rule_titled(community: Community, typed: str) -> str:
    """Its title as the community spells it, or nothing. The words for breaking it find it too."""
    rules = community.about.rules[::-1]
    titles = {rule.violation.casefold(): rule.title for rule in rules if rule.violation}
    titles |= {rule.title.casefold(): rule.title for rule in rules}
    return titles.get(tidy_line(typed).casefold(), "")


def cited_rule(community: Community, typed: str) -> str:
    """The title of the rule with that title or number."""
    numbered = {str(number): title for number, title in enumerate(rule_titles(community), 1)}
    title = rule_titled(community, typed) or numbered.get(typed := tidy_line(typed), "")
    if typed and not title:
        message = _("{community} has no such rule. Give a rule's number or its title.")
        raise ValidationError({"rule": message.format(community=community)})
    return title
