from collections.abc import Sequence

from django.db.models import Count, QuerySet

from accounts.models import User
from awards.models import Award, LedgerEntry
from posts.content import AwardCount, Content


def catalogue() -> QuerySet[Award]:
    return Award.objects.filter(on_offer=True)


def ledger_of(user: User) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(user=user).select_related("award").order_by("pk")


def add_awards(items: Sequence[Content]) -> None:
    """They are all of one kind. Most pages have no award, and so need no query."""
    if not (awarded := {item.pk: item for item in items if item.award_count}):
        return
    given = LedgerEntry.objects.filter(kind=items[0].thing_kind, thing_id__in=awarded)
    counts = given.values_list("thing_id", "award__slug", "award__name", "award__icon").annotate(
        Count("award")
    )
    for pk, slug, name, icon, times in counts.order_by("-award__cost", "award"):
        awarded[pk].awards += (AwardCount(slug, name, icon, times),)
