from django.db import models
from django.utils import timezone


class OutboxEvent(models.Model):
    """An event that one consumer has yet to handle. Written by `publish`, deleted by `drain`."""

    consumer = models.CharField(max_length=40)
    name = models.CharField(max_length=200)
    payload = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveSmallIntegerField(default=0)
    parked = models.BooleanField(default=False)
    last_error = models.TextField(blank=True)

    class Meta:
        verbose_name = "event"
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
