"""Times and numbers as the pages show them."""

import time
from datetime import datetime

from markupsafe import Markup

UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))


def ago(moment: datetime) -> Markup:
    seconds = time.time() - moment.timestamp()
    words = next((f"{counted(int(seconds // s), unit)} ago" for unit, s in UNITS if seconds >= s), "just now")
    exact = moment.strftime("%d %B %Y, %H:%M UTC")
    return Markup(f'<time datetime="{moment.isoformat("T", "seconds")}" title="{exact}">{words}</time>')


def counted(number: int, noun: str) -> str:
    """`3|counted("comment")`, or `3|counted("reply,replies")` where the plural is irregular."""
    one, _, many = noun.partition(",")
    return f"{number:,} {one if abs(number) == 1 else many or one + 's'}"
