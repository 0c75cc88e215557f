"""Who moderates a community, who is let in, and who is kept out."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from communities.models.community import Community


class Role(models.TextChoices):
    MODERATOR = "moderator", _("Moderator")
    APPROVED = "approved", _("Approved user")


class Permission(models.TextChoices):
    POSTS = "posts", _("Posts and comments: the queue, removing, locking and pinning")
    USERS = "users", _("People: bans, mutes, notes and approved users")
    MAIL = "mail", _("Modmail")
    FLAIR = "flair", _("Flair")
    CONFIG = "config", _("Settings, rules, AutoModerator and screening")
    TEAM = "team", _("The team: inviting moderators, and changing junior ones")


class Membership(models.Model):
    """A role in a community. A moderator who is also an approved user has two.

    The earlier of two moderators is the senior. The most senior of all has no permission withheld.
    """

    user = models.ForeignKey(User, models.CASCADE, db_index=False, verbose_name=_("user"))
    community = models.ForeignKey(Community, models.CASCADE, verbose_name=_("community"))
    role = models.CharField(_("role"), max_length=10, choices=Role)
    withheld = ArrayField(models.CharField(max_length=10, choices=Permission), default=list, db_default=[])
    created_at = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("membership"), _("memberships")
        constraints = [
            models.UniqueConstraint(fields=["user", "role", "community"], name="membership_unique")
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.community}"

    @property
    def permissions(self) -> list[str]:
        return [name for name in Permission.values if name not in self.withheld]


class TeamInvitation(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    inviter = models.ForeignKey(User, models.CASCADE, related_name="+")
    permissions = ArrayField(models.CharField(max_length=10, choices=Permission))
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "user"], name="team_invitation_unique")]

    def __str__(self) -> str:
        return f"{self.user} to {self.community}"


class JoinRequest(models.Model):
    """A declined one stays, so that it cannot be made again at once."""

    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    message = models.TextField(blank=True)
    declined_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "user"], name="join_request_unique")]

    def __str__(self) -> str:
        return f"{self.user} to {self.community}"


class Sanction(models.TextChoices):
    BAN = "ban", _("Banned")  # from taking part
    MUTE = "mute", _("Muted")  # from writing to the moderators


IN_FORCE = models.Q(until=None) | models.Q(until__gt=Now())


class Restriction(models.Model):
    """A ban or a mute. A ban with no community is a suspension from the site."""

    community = models.ForeignKey(Community, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    kind = models.CharField(max_length=4, choices=Sanction)
    reason = models.TextField(blank=True)
    note = models.TextField(blank=True, default="", db_default="")  # for the moderators alone
    until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "community", "kind"], nulls_distinct=False, name="restriction_unique"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.user}"
