import uuid
from typing import NamedTuple

from django.db import models
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User

# What follows /r/ for the listings of the whole site, so no community can be called this.
SITE_LISTINGS = {"all", "popular"}
# The cache tag of whatever depends on which communities are open to read.
ACCESS_TAG = "access"


def community_tag(name: str) -> str:
    return f"r/{name.lower()}"


class Access(models.TextChoices):
    PUBLIC = "public", _("Public: anyone can read and post")
    RESTRICTED = "restricted", _("Restricted: anyone can read and comment, approved users post")
    PRIVATE = "private", _("Private: only approved users can read")


OPEN_TO_READ = (Access.PUBLIC, Access.RESTRICTED)
IS_CLOSED = ~models.Q(access__in=OPEN_TO_READ)


class Role(models.TextChoices):
    MODERATOR = "moderator", _("Moderator")
    APPROVED = "approved", _("Approved user")


class FlairKind(models.TextChoices):
    POST = "post", _("Posts")
    USER = "user", _("People")


class Colour(models.TextChoices):
    """Names and not values, so that each theme has a readable shade of every one."""

    GREY = "grey", _("Grey")
    RED = "red", _("Red")
    AMBER = "amber", _("Amber")
    GREEN = "green", _("Green")
    TEAL = "teal", _("Teal")
    BLUE = "blue", _("Blue")
    VIOLET = "violet", _("Violet")


class Flair(NamedTuple):
    """A `FlairTemplate` as it is cached and shown."""

    id: str
    text: str
    colour: str
    kind: str = ""
    moderators_only: bool = False


class About(NamedTuple):
    rules: tuple[tuple[str, ...], ...]  # each title, with its details as HTML
    moderators: tuple[str, ...]
    flair: tuple[Flair, ...]

    def flair_of(self, kind: str) -> list[Flair]:
        return [flair for flair in self.flair if flair.kind == kind]

    def flair_with(self, flair_id: object) -> Flair | None:
        return next((flair for flair in self.flair if flair.id == str(flair_id)), None)


class Community(models.Model):
    """`services.subscribe` and `unsubscribe` maintain `subscriber_count`."""

    name = models.CharField(_("name"), max_length=50)
    title = models.CharField(_("title"), max_length=100, blank=True)
    description = models.TextField(_("description"), blank=True)
    description_html = models.TextField(blank=True)
    access = models.CharField(_("access"), max_length=10, choices=Access, default=Access.PUBLIC)
    is_imported = models.BooleanField("imported", default=False)
    flair_required = models.BooleanField(default=False, db_default=False)
    subscriber_count = models.IntegerField(_("subscribers"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    # Set by `selectors.with_standing`.
    is_subscribed = is_muted = is_moderated = is_approved = False
    # Set by `selectors.community_named`.
    about: About

    class Meta:
        verbose_name, verbose_name_plural = _("community"), _("communities")
        constraints = [models.UniqueConstraint(Upper("name"), name="community_name_unique")]
        indexes = [
            models.Index(fields=["subscriber_count", "id"], name="community_directory"),
            models.Index(fields=["id"], condition=IS_CLOSED, name="community_closed"),
        ]

    def __str__(self) -> str:
        return f"r/{self.name}"

    def get_absolute_url(self) -> str:
        return reverse("community", args=[self.name])

    @property
    def accepts_posts_from_viewer(self) -> bool:
        return self.access == Access.PUBLIC or self.is_approved or self.is_moderated


class Rule(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="rules")
    position = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    description_html = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title


class Subscription(models.Model):
    pk = models.CompositePrimaryKey("user", "community")
    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    community = models.ForeignKey(Community, models.CASCADE)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.user} in {self.community}"


class Mute(models.Model):
    user = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "community"], name="mute_unique")]

    def __str__(self) -> str:
        return f"{self.user} mutes {self.community}"


class FlairTemplate(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    community = models.ForeignKey(Community, models.CASCADE, related_name="flair_templates")
    kind = models.CharField(max_length=4, choices=FlairKind, default=FlairKind.POST)
    text = models.CharField(max_length=64)
    colour = models.CharField(max_length=10, choices=Colour, default=Colour.GREY)
    moderators_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class UserFlair(models.Model):
    pk = models.CompositePrimaryKey("user", "community")
    user = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    flair = models.ForeignKey(FlairTemplate, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.user} in {self.community}"


class Membership(models.Model):
    """A role in a community. A moderator who is also an approved user has two."""

    user = models.ForeignKey(User, models.CASCADE, db_index=False, verbose_name=_("user"))
    community = models.ForeignKey(Community, models.CASCADE, verbose_name=_("community"))
    role = models.CharField(_("role"), max_length=10, choices=Role)
    created_at = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("membership"), _("memberships")
        constraints = [
            models.UniqueConstraint(fields=["user", "role", "community"], name="membership_unique")
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.community}"


class ModAction(models.TextChoices):
    REMOVE_POST = "remove_post", _("Remove post")
    RESTORE_POST = "restore_post", _("Restore post")
    REMOVE_COMMENT = "remove_comment", _("Remove comment")
    RESTORE_COMMENT = "restore_comment", _("Restore comment")
    EDIT_SETTINGS = "edit_settings", _("Edit settings")
    APPROVE_USER = "approve_user", _("Approve user")
    UNAPPROVE_USER = "unapprove_user", _("Unapprove user")
    ADD_MODERATOR = "add_moderator", _("Add moderator")
    REMOVE_MODERATOR = "remove_moderator", _("Remove moderator")
    EDIT_FLAIR = "edit_flair", _("Edit flair")
    MARK_POST = "mark_post", _("Mark post")
    EDIT_SITE = "edit_site", _("Edit site")
    GRANT_COINS = "grant_coins", _("Grant coins")
    EDIT_ACCOUNT = "edit_account", _("Edit account")
    REPLAY_EVENTS = "replay_events", _("Replay events")


class ModLogEntry(models.Model):
    """One act of a moderator, or of staff; an act on the whole site has no community.

    It names its target and copies none of its text, so that deleting a post really deletes it.
    """

    community = models.ForeignKey(
        Community, models.PROTECT, null=True, db_index=False, verbose_name=_("community")
    )
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("actor"))
    action = models.CharField(_("action"), max_length=30, choices=ModAction)
    target_user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", verbose_name=_("target user")
    )
    target_thing = models.CharField(max_length=20, blank=True)
    details = models.TextField(_("details"), blank=True)
    created_at = models.DateTimeField(_("when"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("mod log entry"), _("mod log")
        indexes = [models.Index(fields=["community", "id"], name="modlog_by_community")]

    def __str__(self) -> str:
        return self.get_action_display()
