"""The only code that changes a balance. The database refuses a negative one as well."""

from django.db.models import F
from django.utils.translation import gettext as _

from accounts.models import User, user_tag
from awards.models import LedgerEntry
from core.caches.invalidation import invalidate
from core.refusals import PaymentRequired


def lock(*user_ids: int | None) -> None:
    """In the tally's order, and so that two people who award each other at once do not deadlock."""
    users = User.objects.filter(pk__in=[pk for pk in user_ids if pk]).order_by("pk")
    list(users.select_for_update(no_key=True).values("pk"))


def enter(entry: LedgerEntry) -> None:
    """The caller has locked its people. Afterwards `entry.user.coins` is the new balance."""
    user = entry.user
    user.refresh_from_db(fields=["coins"])
    if user.coins + entry.coins < 0:
        message = _("That takes {cost:,} coins, and the balance is {coins:,}.")
        raise PaymentRequired(message.format(cost=-entry.coins, coins=user.coins), coins=user.coins)
    entry.save()
    user.coins += entry.coins
    user.save(update_fields=["coins"])
    if entry.recipient_id:
        User.objects.filter(pk=entry.recipient_id).update(award_karma=F("award_karma") + entry.karma)
        invalidate(user_tag(entry.recipient_id))
