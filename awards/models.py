from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.ids import Kind, ThingId

MOST_COINS = 1_000_000  # in any one entry


class Icon(models.TextChoices):
    STAR = "star", _("Star")
    HEART = "heart", _("Heart")
    BULB = "bulb", _("Light bulb")
    SMILE = "smile", _("Smile")
    FLAME = "flame", _("Flame")
    TROPHY = "trophy", _("Trophy")


class Award(models.Model):
    name = models.CharField(_("name"), max_length=40)
    slug = models.SlugField(_("slug"), unique=True, help_text=_("Its name in the API."))
    description = models.CharField(_("description"), max_length=200, blank=True)
    icon = models.CharField(_("icon"), max_length=10, choices=Icon, default=Icon.STAR)
    cost = models.PositiveIntegerField(
        _("cost"), validators=[MinValueValidator(1), MaxValueValidator(MOST_COINS)]
    )
    karma = models.PositiveSmallIntegerField(_("karma"), help_text=_("What its recipient gains."))
    on_offer = models.BooleanField(
        _("on offer"), default=True, help_text=_("Untick this to retire it. Those already given stay.")
    )

    class Meta:
        verbose_name, verbose_name_plural = _("award"), _("awards")
        ordering = ["cost", "pk"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.slug = self.slug.lower()


class Allowance(models.Model):
    """There is one row."""

    coins = models.PositiveIntegerField(
        _("coins"),
        default=100,
        validators=[MaxValueValidator(MOST_COINS)],
        help_text=_("A new account starts with this many, and a smaller balance is topped up to it."),
    )
    days = models.PositiveSmallIntegerField(
        _("days"), default=30, help_text=_("The least time between two top-ups. With 0 there are none.")
    )

    class Meta:
        verbose_name = verbose_name_plural = _("allowance")

    def __str__(self) -> str:
        return str(_("{coins} coins every {days} days").format(coins=self.coins, days=self.days))


class Reason(models.TextChoices):
    ALLOWANCE = "allowance", _("Allowance")
    GRANT = "grant", _("From the staff")
    AWARD = "award", _("Award given")


class LedgerEntry(models.Model):
    """One change to a balance, which is the sum of these. Giving an award is an entry too."""

    user = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+", verbose_name=_("user"))
    coins = models.IntegerField(_("coins"))
    reason = models.CharField(_("reason"), max_length=10, choices=Reason)
    created_at = models.DateTimeField(_("when"), default=timezone.now)

    award = models.ForeignKey(
        Award, models.PROTECT, null=True, db_index=False, related_name="+", verbose_name=_("award")
    )
    kind = models.SmallIntegerField(null=True)
    thing_id = models.BigIntegerField(null=True)
    recipient = models.ForeignKey(
        User, models.PROTECT, null=True, db_index=False, related_name="+", verbose_name=_("recipient")
    )
    karma = models.IntegerField(db_default=0)

    class Meta:
        verbose_name, verbose_name_plural = _("ledger entry"), _("ledger")
        indexes = [
            models.Index(fields=["user", "created_at", "id"], name="ledger_by_user"),
            models.Index(fields=["kind", "thing_id"], include=["award"], name="ledger_by_thing"),
        ]

    def __str__(self) -> str:
        return f"{self.coins:+} for {self.user}"

    @property
    def thing(self) -> ThingId | None:
        return ThingId(Kind(self.kind), self.thing_id) if self.kind and self.thing_id else None
