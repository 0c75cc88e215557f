"""Readers for the values of keys. Each raises `ValueError` with what the value has to be."""

import operator
import re
from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from communities.flair.worn import Worn
from moderation.automod.language.documents import Keys

Bound = tuple[Callable[[Any, Any], bool], int]

OPERATORS = {"<": operator.lt, ">": operator.gt, "=": operator.eq, "==": operator.eq, "": operator.eq}
DAY = 86_400
UNITS = {"minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY}
QUALITIES = ("lowest", "low", "moderate", "high", "highest")


def boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(_("true or false"))
    return value


def integer(value: object) -> int:
    if isinstance(value, bool) or not re.fullmatch(r"-?\d{1,18}", str(value).strip()):
        raise ValueError(_("a whole number"))
    return int(str(value))


def text(value: object) -> str:
    if isinstance(value, dict | list):
        raise ValueError(_("text, in quotes if it starts with { or ["))
    return str(value)


def one_of(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := " ".join(str(value).lower().split())) not in words:
            raise ValueError(_("one of: {words}").format(words=", ".join(words)))
        return word

    return read


def slot(value: object) -> object:
    if value not in (True, False, 2) or isinstance(value, float):
        raise ValueError(_("true, false, 1 or 2"))
    return value


def number_bound(value: object) -> Bound:
    sign, number, unit = _bound(value)
    if not number or unit:
        raise ValueError(_("a whole number after <, > or =, such as '< 10'. There is no <= or >="))
    return OPERATORS[sign], int(number)


def age_bound(value: object) -> Bound:
    """In seconds."""
    sign, number, unit = _bound(value)
    if not number or not (seconds := UNITS.get(unit.removesuffix("s") if unit else "day")):
        raise ValueError(_("an age such as '< 7 days', in minutes, hours, days, weeks, months or years"))
    if OPERATORS[sign] is operator.eq:  # or it would hold for one instant
        return lambda age, bound: bound <= age < bound + seconds, int(number) * seconds
    return OPERATORS[sign], int(number) * seconds


def quality_bound(value: object) -> Bound:
    sign, number, word = _bound(value)
    return OPERATORS[sign], QUALITIES.index(one_of(*QUALITIES)(number + word))


def flair(value: object) -> Worn:
    if isinstance(value, Keys) and value and value.keys() <= set(Worn._fields):
        given = {key: text(entry.value) for key, entry in value.items() if entry.value is not None}
        return Worn(**{**given, "template_id": given.get("template_id", "").strip().lower()})
    parts = value if isinstance(value, list) else [value]
    if isinstance(value, Keys) or len(parts) not in (1, 2):
        raise ValueError(_("text, [text, CSS class], or a mapping of template_id, text and css_class"))
    return Worn(*("" if part is None else text(part) for part in parts))


def _bound(value: object) -> tuple[str, ...]:
    found = re.fullmatch(r"(<|>|==?|) ?(-?\d{1,18}|) ?([a-z]*)", " ".join(str(value).lower().split()))
    return found.groups() if found else ("", "", "")
