"""Coins that come with time. They top a balance up, so an idle account gathers none."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import User
from awards import ledger
from awards.models import Allowance, LedgerEntry, Reason


def current_allowance() -> Allowance:
    return Allowance.objects.first() or Allowance()


def pay_first_allowance(user: User) -> None:
    _top_up(user, current_allowance())


def pay_allowances() -> None:
    if not (allowance := current_allowance()).days:
        return
    since = timezone.now() - timedelta(days=allowance.days)
    paid = LedgerEntry.objects.filter(user=OuterRef("pk"), reason=Reason.ALLOWANCE, created_at__gt=since)
    due = User.objects.filter(~Exists(paid), is_active=True, is_imported=False, coins__lt=allowance.coins)
    for pk in list(due.values_list("pk", flat=True)):
        with transaction.atomic():
            ledger.lock(pk)
            if user := due.filter(pk=pk).first():
                _top_up(user, allowance)


def _top_up(user: User, allowance: Allowance) -> None:
    if user.coins < allowance.coins:
        ledger.enter(LedgerEntry(user=user, coins=allowance.coins - user.coins, reason=Reason.ALLOWANCE))
