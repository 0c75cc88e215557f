from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class OutboxEvent(models.Model):
    """An event that one consumer has yet to handle. Written by `publish`, deleted by `drain`."""

    consumer = models.CharField(_("consumer"), max_length=40)
    name = models.CharField(_("name"), max_length=200)
    payload = models.JSONField(_("payload"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    due_at = models.DateTimeField(_("due"), default=timezone.now)
    failures = models.PositiveSmallIntegerField(_("failures"), default=0)
    parked = models.BooleanField(_("parked"), default=False)
    last_error = models.TextField(_("last error"), blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("event"), _("events")
        indexes = [
            models.Index(fields=["consumer", "id"], condition=models.Q(parked=False), name="event_due")
        ]

    def __str__(self) -> str:
        return f"{self.name} for {self.consumer}"


class IdempotentRequest(models.Model):
    """The first answer to a request that carried an `Idempotency-Key`."""

    pk = models.CompositePrimaryKey("caller", "key")
    caller = models.BigIntegerField()
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    location = models.CharField(max_length=200, blank=True)
    body = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
