from collections.abc import Mapping
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import AnonymousUser, PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.db import models, transaction
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from accounts.preferences import CommentSort, Nsfw, PostSort, Theme, View
from core.caches.invalidation import invalidate

# A registered name cannot hold a colon, so nobody can take or be blocked by an imported one.
IMPORTED_PREFIX = "reddit:"
ERASED_PREFIX = "deleted:"
ROBOT_NAME = "AutoModerator"
SITE_TAG = "site"


def erased_name(username: str) -> str:
    """What a deleted account is called. Nobody can then take its name and pass for it."""
    return ERASED_PREFIX + salted_hmac(ERASED_PREFIX, username.upper()).hexdigest()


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


def _preference(choices: type[models.TextChoices]) -> "models.CharField[str, str]":
    default = choices.values[0]
    return models.CharField(max_length=16, choices=choices, default=default, db_default=default)


class User(AbstractBaseUser, PermissionsMixin):
    """A person, the placeholder for an imported author, or what is left of a deleted account.

    `votes.tally` maintains the karma from votes, and `awards.ledger` the rest of it and the coins.
    """

    username = models.CharField(_("username"), max_length=80, unique=True)
    email = models.EmailField(_("email"), blank=True)
    email_confirmed = models.BooleanField(default=False, db_default=False)
    about = models.TextField(blank=True, default="", db_default="")
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("An inactive account cannot log in.")
    )
    is_staff = models.BooleanField(
        _("site staff"), default=False, help_text=_("Staff moderate every community.")
    )
    is_imported = models.BooleanField(_("imported"), default=False)
    created_at = models.DateTimeField(_("joined"), default=timezone.now)
    post_karma = models.BigIntegerField(default=0)
    comment_karma = models.BigIntegerField(default=0)
    award_karma = models.BigIntegerField(default=0, db_default=0)
    coins = models.PositiveBigIntegerField(_("coins"), default=0, db_default=0)

    theme = _preference(Theme)
    view = _preference(View)
    post_sort = _preference(PostSort)
    comment_sort = _preference(CommentSort)
    nsfw = _preference(Nsfw)
    shortcuts = models.BooleanField(default=True, db_default=True)

    # Set on a request's user, from `settings.VIEWER_FACTS`.
    facts: Mapping[str, Any] = {}

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name, verbose_name_plural = _("user"), _("users")
        # On UPPER, because that is how Django writes `iexact`.
        constraints = [
            models.UniqueConstraint(Upper("username"), name="user_username_unique"),
            models.UniqueConstraint(Upper("email"), condition=~models.Q(email=""), name="user_email_unique"),
        ]

    def __str__(self) -> str:
        return "[deleted]" if self.is_erased else self.username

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
        return str(self).removeprefix(IMPORTED_PREFIX)

    @property
    def is_erased(self) -> bool:
        return self.username.startswith(ERASED_PREFIX)

    @property
    def is_robot(self) -> bool:
        return self.username == ROBOT_NAME

    @property
    def karma(self) -> int:
        return self.post_karma + self.comment_karma + self.award_karma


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


class SecondFactor(models.Model):
    """`last_step` is the time step of the latest code that was taken."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    secret = models.CharField(max_length=64)
    is_on = models.BooleanField(default=False)
    last_step = models.BigIntegerField(default=0)
    recovery_digests = ArrayField(models.CharField(max_length=64), default=list)

    def __str__(self) -> str:
        return f"Second factor of {self.user}"

    @property
    def recovery_codes_left(self) -> int:
        return len(self.recovery_digests)


class Block(models.Model):
    user = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="blocks")
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "blocked"], name="block_unique")]

    def __str__(self) -> str:
        return f"{self.user} blocks {self.blocked}"


class SignUpMode(models.TextChoices):
    OPEN = "open", _("Open to anyone")
    INVITATION = "invitation", _("By invitation")
    CLOSED = "closed", _("Closed")


class Site(models.Model):
    """There is one row."""

    name = models.CharField(_("name"), max_length=40, default="Upthread")
    description = models.CharField(_("description"), max_length=300, blank=True)
    sign_up = models.CharField(_("sign-up"), max_length=10, choices=SignUpMode, default=SignUpMode.OPEN)
    only_staff_create_communities = models.BooleanField(
        _("only staff create communities"),
        default=False,
        db_default=False,
        help_text=_("Otherwise anyone can, and as its moderator is not screened there."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return self.name

    def lets_create_communities(self, viewer: Viewer) -> bool:
        return viewer.is_staff or not self.only_staff_create_communities


class Invitation(models.Model):
    """Only the digest of its code is kept."""

    digest = models.CharField(max_length=64, unique=True)
    inviter = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("inviter"))
    guest = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", verbose_name=_("guest"))
    expires_at = models.DateTimeField(_("expires"))

    class Meta:
        verbose_name, verbose_name_plural = _("invitation"), _("invitations")

    def __str__(self) -> str:
        return f"Invitation {self.pk}"
