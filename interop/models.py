from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.ids import Kind, ThingId


class Gap(models.Model):
    """Marks a post or comment that only stands in for one which no archive has held so far.

    It looks like any deleted one. The mark is what lets a later import fill it, and no other.
    """

    pk = models.CompositePrimaryKey("kind", "thing_id")
    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField()

    def __str__(self) -> str:
        return str(ThingId(Kind(self.kind), self.thing_id))


class ImportedAuthor(User):
    """A placeholder account, as the admin lists it."""

    class Meta:
        proxy = True
        verbose_name, verbose_name_plural = _("imported author"), _("imported authors")


class ClaimLink(models.Model):
    """The digest of the link that hands an imported author's history to whoever opens it."""

    author = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.author}"


class RetiredAuthor(models.Model):
    """A placeholder whose history has gone to `heir` or, without one, has been erased.

    Its account is renamed as a deleted one is, to a keyed hash by which later imports still know it.
    """

    author = models.OneToOneField(User, models.PROTECT, primary_key=True, related_name="+")
    heir = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    retired_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Retired author {self.pk}"
