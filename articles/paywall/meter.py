"""Counts the different metered articles that a reader opens in a calendar month, in UTC."""

from datetime import date, timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from articles.models import Meter
from core.postgres import sql

# Racing requests take turns on the row, and each is judged by the row as the one before left it.
SPEND = """
    INSERT INTO articles_meter AS meter (reader, month, articles)
    VALUES (%(reader)s, %(month)s, ARRAY[%(article)s::bigint])
    ON CONFLICT (reader, month) DO UPDATE SET articles = meter.articles || excluded.articles
        WHERE cardinality(meter.articles) < %(free)s AND NOT meter.articles @> excluded.articles
    RETURNING articles
"""
CARRY_OVER = """
    INSERT INTO articles_meter AS meter (reader, month, articles)
    SELECT %(to)s, month, articles FROM articles_meter WHERE reader = %(from)s AND month = %(month)s
    ON CONFLICT (reader, month) DO UPDATE
        SET articles = ARRAY(SELECT DISTINCT unnest(meter.articles || excluded.articles))
        WHERE NOT meter.articles @> excluded.articles
"""


def this_month() -> date:
    return timezone.now().date().replace(day=1)


def next_month() -> date:
    return (this_month() + timedelta(days=31)).replace(day=1)


def spend(reader: str, post_id: int) -> int | None:
    """How many are left, or None if this one is refused. One that has been opened before costs nothing."""
    month = this_month()
    asked = {"reader": reader, "month": month, "article": post_id, "free": settings.FREE_ARTICLES}
    spent = sql.rows(SPEND, asked) if settings.FREE_ARTICLES else []
    opened = spent[0][0] if spent else _opened(reader, month)
    return _left_after(opened) if post_id in opened else None


def exists(reader: str) -> bool:
    return bool(_opened(reader, this_month()))


def left(reader: str) -> int:
    return _left_after(_opened(reader, this_month()))


def carry_over(visitor: str, account: str) -> None:
    sql.rows(CARRY_OVER, {"from": visitor, "to": account, "month": this_month()})


def forget_old() -> None:
    Meter.objects.filter(month__lt=this_month()).delete()


def terms() -> str:
    if not (count := settings.FREE_ARTICLES):
        return _("The rest of this article is for members.")
    return ngettext(
        "Anyone can read {count} article like this each month. Members read them all.",
        "Anyone can read {count} articles like this each month. Members read them all.",
        count,
    ).format(count=count)


def balance(count: int) -> str:
    if not count:
        return _("You have no more free articles this month.")
    return ngettext(
        "You have {count} free article left this month.",
        "You have {count} free articles left this month.",
        count,
    ).format(count=count)


def refusal() -> str:
    if not settings.FREE_ARTICLES:
        return terms()
    message = _("You have read all of this month’s free articles. You get more on {day}, or as a member.")
    return message.format(day=date_format(next_month(), "j F"))


def _opened(reader: str, month: date) -> list[int]:
    return Meter.objects.filter(reader=reader, month=month).values_list("articles", flat=True).first() or []


def _left_after(opened: list[int]) -> int:
    return max(int(settings.FREE_ARTICLES) - len(opened), 0)
