from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from communities.models import Community


class State(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    ANSWERED = "answered", _("Answered")
    ARCHIVED = "archived", _("Archived")


class Thread(models.Model):
    """With no `user`, it is among the moderators. Its state is the whole team's."""

    community = models.ForeignKey(Community, models.PROTECT, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    subject = models.TextField()
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    is_unwelcome = models.BooleanField(default=False)  # the team began it, and its user is never shown it
    is_highlighted = models.BooleanField(default=False, db_default=False)
    updated_at = models.DateTimeField(default=timezone.now)  # by anything but a note

    class Meta:
        indexes = [models.Index(fields=["community", "state", "updated_at"], name="modmail_by_state")]

    def __str__(self) -> str:
        return self.subject

    def get_absolute_url(self) -> str:
        return reverse("modmail-thread", args=[self.pk])


class MailKind(models.TextChoices):
    USER = "user"
    TEAM = "team"
    NOTE = "note"  # for the moderators alone


class Mail(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="mails")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=4, choices=MailKind)
    body = models.TextField()
    body_html = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Mail {self.pk}"


class Reading(models.Model):
    """How far one moderator has read a thread."""

    pk = models.CompositePrimaryKey("thread", "user")
    thread = models.ForeignKey(Thread, models.CASCADE, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    last_mail_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.user} in {self.thread}"
