from collections.abc import Mapping
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import AnonymousUser, PermissionsMixin
from django.db import models, transaction
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone

from core.invalidation import invalidate

# A registered name cannot hold a colon, so nobody can take or be blocked by an imported one.
IMPORTED_PREFIX = "reddit:"


def user_tag(user_id: int) -> str:
    return f"user:{user_id}"


def token_tag(digest: str) -> str:
    return f"token:{digest}"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        """For Django's `createsuperuser`."""
        user = self.model(username=username, is_staff=True, is_superuser=True)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser, PermissionsMixin):
    """A person, or the placeholder for an imported author. `votes.tally` maintains the karma."""

    username = models.CharField(max_length=80, unique=True)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField("active", default=True, help_text="An inactive account cannot log in.")
    is_staff = models.BooleanField("site staff", default=False, help_text="Staff moderate every community.")
    is_imported = models.BooleanField("imported", default=False)
    created_at = models.DateTimeField("joined", default=timezone.now)
    post_karma = models.BigIntegerField(default=0)
    comment_karma = models.BigIntegerField(default=0)

    # Set on a request's user, from `settings.VIEWER_FACTS`.
    facts: Mapping[str, Any] = {}

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        # On UPPER, because that is how Django writes `iexact`.
        constraints = [
            models.UniqueConstraint(Upper("username"), name="user_username_unique"),
            models.UniqueConstraint(Upper("email"), condition=~models.Q(email=""), name="user_email_unique"),
        ]

    def __str__(self) -> str:
        return self.username

    @transaction.atomic(savepoint=False)
    def save(self, *args: Any, **options: Any) -> None:
        # Here and not in the services, because Django's own commands and log-in also save accounts.
        super().save(*args, **options)
        self.forget_facts()

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.username])

    def forget_facts(self) -> None:
        self.facts = {}
        invalidate(user_tag(self.pk))

    def set_password_aside(self) -> None:
        """Make the password a deferred field, so that its hash stays out of the cache."""
        self._session_auth_hash = self.get_session_auth_hash()
        del self.password

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() if "password" in vars(self) else self._session_auth_hash

    @property
    def display_name(self) -> str:
        return self.username.removeprefix(IMPORTED_PREFIX)

    @property
    def karma(self) -> int:
        return self.post_karma + self.comment_karma


Viewer = User | AnonymousUser


class ApiToken(models.Model):
    """A bearer token. Only its digest is kept; revoking it deletes the row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or "Unnamed token"


class SetupLink(models.Model):
    """The digest of the link that creates the first administrator."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "Set-up link"
