"""Understands what Reddit's addresses for rules and flair answer, and Arctic Shift's rows of rules."""

import json
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities.flair.services import MAX_TEMPLATES, MAX_TEXT
from communities.models import RuleKind
from core.text import tidy_line
from interop.archives.rows import unescape
from interop.colours import nearest_colour

RULE_KINDS = {"all": RuleKind.ALL.value, "link": RuleKind.POST.value, "comment": RuleKind.COMMENT.value}


class Template(NamedTuple):
    reddit_id: UUID
    text: str
    css_class: str
    colour: str
    moderators_only: bool
    editable: bool


def rules_in(document: Any, community: str) -> list[dict[str, str]]:
    if isinstance(document, dict) and isinstance(rows := document.get("data"), list):
        named = (row for row in rows if isinstance(row, dict))
        document = next(
            (row for row in named if str(row.get("subreddit")).lower() == community.lower()), None
        )
    entries: Any = document.get("rules") if isinstance(document, dict) else document
    if not _is_list_with(entries, "short_name"):
        raise ValidationError(_("That holds no list of this community's rules, each with a short_name."))
    is_escaped = _is_escaped(entries)
    in_order = sorted(entries, key=lambda rule: rule["priority"] if type(rule.get("priority")) is int else 0)
    return [
        {
            "title": _text(rule, "short_name", is_escaped),
            "description": _text(rule, "description", is_escaped),
            "kind": RULE_KINDS.get(str(rule.get("kind")).strip().lower(), RuleKind.ALL),
            "violation": _text(rule, "violation_reason", is_escaped),
        }
        for rule in in_order
    ]


def templates_in(document: Any) -> list[Template]:
    if not _is_list_with(document, "id"):
        raise ValidationError(_("That is not a list of flair templates, each with an id."))
    if len(document) > MAX_TEMPLATES:
        raise ValidationError(_("A list can have up to {most} entries.").format(most=MAX_TEMPLATES))
    is_escaped, templates = _is_escaped(document), []
    for number, entry in enumerate(document, 1):
        try:
            reddit_id = UUID(str(entry["id"]).strip())
        except ValueError as error:
            raise ValidationError(
                _("The id of template {number} is not a UUID.").format(number=number)
            ) from error
        text, css_class = (tidy_line(_text(entry, key, is_escaped)) for key in ("text", "css_class"))
        # On Reddit a template can be a picture alone, or a blank for people to fill in.
        text = text or css_class[:MAX_TEXT] or _("Template {number}").format(number=number)
        colour = nearest_colour(_text(entry, "background_color", is_escaped))
        flags = (entry.get(key) is True for key in ("mod_only", "text_editable"))
        templates.append(Template(reddit_id, text, css_class, colour, *flags))
    return templates


def _is_list_with(entries: Any, key: str) -> bool:
    return isinstance(entries, list) and all(isinstance(entry, dict) and key in entry for entry in entries)


def _is_escaped(entries: Any) -> bool:
    """It is unless it was fetched with `raw_json=1`, which one literal bracket gives away."""
    return not set("<>") & set(json.dumps(entries))


def _text(entry: dict[str, Any], key: str, is_escaped: bool) -> str:
    if not isinstance(text := entry.get(key) or "", str):
        raise ValidationError(_("A {key} there is not text.").format(key=key))
    return unescape(text) if is_escaped else text
