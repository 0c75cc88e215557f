"""Secrets, codes and tokens are kept only as digests. Revoking one deletes its row."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User


class AppKind(models.TextChoices):
    SCRIPT = "script", _("Script")
    WEB = "web", _("Web app")
    INSTALLED = "installed", _("Installed app")


class App(models.Model):
    """An installed app cannot keep a secret, so its secret is the empty string."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=AppKind)
    client_id = models.CharField(max_length=32, unique=True)
    secret_digest = models.CharField(max_length=64)
    redirect_uri = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Consent(models.Model):
    """A person has let an app act for them. It lasts as long as its code, and then as its tokens."""

    app = models.ForeignKey(App, models.CASCADE, related_name="consents")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    scopes = ArrayField(models.TextField())
    is_permanent = models.BooleanField()
    code_digest = models.CharField(max_length=64, unique=True)
    is_redeemed = models.BooleanField(default=False)
    refresh_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Consent {self.pk}"


class AccessToken(models.Model):
    """Without a user, it reads what a visitor can."""

    digest = models.CharField(max_length=64, unique=True)
    app = models.ForeignKey(App, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    consent = models.ForeignKey(Consent, models.CASCADE, null=True, related_name="+")
    scopes = ArrayField(models.TextField())
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Access token {self.pk}"
