"""Times and numbers as the pages show them."""

from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))


@register.filter
def ago(moment: datetime) -> SafeString:
    seconds = (timezone.now() - moment).total_seconds()
    words = next((f"{counted(int(seconds // s), unit)} ago" for unit, s in UNITS if seconds >= s), "just now")
    exact = moment.strftime("%d %B %Y, %H:%M UTC")
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', moment.isoformat("T", "seconds"), exact, words
    )


@register.filter
def counted(number: int, noun: str) -> str:
    """`3|counted:"comment"`, or `3|counted:"reply,replies"` where the plural is irregular."""
    one, _, many = noun.partition(",")
    return f"{number:,} {one if abs(number) == 1 else many or one + 's'}"
