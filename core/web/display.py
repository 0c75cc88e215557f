"""Times and numbers as the pages show them."""

import time
from datetime import datetime
from functools import lru_cache

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy
from markupsafe import Markup

UNITS = {
    365 * 86400: ngettext_lazy("{count} year", "{count} years", "count"),
    30 * 86400: ngettext_lazy("{count} month", "{count} months", "count"),
    86400: ngettext_lazy("{count} day", "{count} days", "count"),
    3600: ngettext_lazy("{count} hour", "{count} hours", "count"),
    60: ngettext_lazy("{count} minute", "{count} minutes", "count"),
}
ABBREVIATED_FROM = 10_000


def span(seconds: float) -> str:
    """In its largest whole unit, and at least a minute. Django's `timesince` is slow for a page of them."""
    unit = next((unit for unit in UNITS if seconds >= unit), 60)
    return _span(max(int(seconds // unit), 1), unit)


def ago(moment: datetime) -> Markup:
    seconds = time.time() - moment.timestamp()
    return _time(moment, _ago(span(seconds) if seconds >= 60 else ""))


def until(moment: datetime) -> Markup:
    # Rounded up a little, so that a new three-day poll does not say two.
    seconds = (moment.timestamp() - time.time()) * 1.01
    return _time(moment, _("in {span}").format(span=span(seconds)))


def day(moment: datetime) -> str:
    return date_format(moment, "j F Y")


def abbreviated(number: int) -> str:
    if abs(number) < ABBREVIATED_FROM:
        return str(number)
    thousands = float(f"{number / 1000:.3g}")
    return f"{thousands:g}k" if abs(thousands) < 1000 else f"{thousands / 1000:g}m"


def clock_time(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(round(seconds), 1), 60))


@lru_cache(maxsize=256)
def _span(count: int, unit: int) -> str:
    return UNITS[unit].format(count=count)


@lru_cache(maxsize=256)
def _ago(words: str) -> str:
    return _("{span} ago").format(span=words) if words else _("just now")


def _time(moment: datetime, words: str) -> Markup:
    exact = moment.isoformat("T", "seconds")
    return Markup(f'<time datetime="{exact}" title="{exact[:10]} {exact[11:16]} UTC">{words}</time>')
