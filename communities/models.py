import uuid
from typing import NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now, Upper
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
    CLOSED = "closed", _("Closed by the site's staff")


OPEN_TO_READ = (Access.PUBLIC, Access.RESTRICTED)
MODERATORS_CHOOSE = (*OPEN_TO_READ, Access.PRIVATE)
IS_CLOSED = ~models.Q(access__in=OPEN_TO_READ)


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


class FlairKind(models.TextChoices):
    POST = "post", _("Posts")
    USER = "user", _("People")


class PostKinds(models.TextChoices):
    ANY = "any", _("Any kind of post")
    LINK = "link", _("Links, images and videos only")
    TEXT = "text", _("Text posts and polls only")


class RuleKind(models.TextChoices):
    ALL = "all", _("Posts and comments")
    POST = "post", _("Posts")
    COMMENT = "comment", _("Comments")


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
    css_class: str = ""
    reddit_id: str | None = None
    editable: bool = False

    @property
    def id_in_rules(self) -> str:
        return self.reddit_id or self.id


class ShownRule(NamedTuple):
    title: str
    html: str
    kind: str
    violation: str


class About(NamedTuple):
    rules: tuple[ShownRule, ...]
    moderators: tuple[str, ...]
    flair: tuple[Flair, ...]

    def flair_of(self, kind: str) -> list[Flair]:
        return [flair for flair in self.flair if flair.kind == kind]

    def flair_with(self, flair_id: object) -> Flair | None:
        return next((flair for flair in self.flair if flair.id == str(flair_id)), None)

    def flair_in_rules(self, template_id: str) -> Flair | None:
        return next((flair for flair in self.flair if template_id in (flair.id, flair.reddit_id)), None)


class Community(models.Model):
    """`services.subscribe` and `unsubscribe` maintain `subscriber_count`."""

    name = models.CharField(_("name"), max_length=50)
    title = models.CharField(_("title"), max_length=100, blank=True)
    summary = models.TextField(blank=True, default="", db_default="")
    description = models.TextField(_("description"), blank=True)
    description_html = models.TextField(blank=True)
    post_kinds = models.CharField(max_length=4, choices=PostKinds, default=PostKinds.ANY, db_default="any")
    nsfw = models.BooleanField(default=False, db_default=False)  # every new post is marked so
    access = models.CharField(_("access"), max_length=10, choices=Access, default=Access.PUBLIC)
    is_imported = models.BooleanField("imported", default=False)
    flair_required = models.BooleanField(default=False, db_default=False)
    public_log = models.BooleanField(default=False, db_default=False)
    # While staff keep it closed: why, and the access that it returns to.
    closed_because = models.TextField(blank=True, default="", db_default="")
    former_access = models.CharField(max_length=10, blank=True, default="", db_default="")
    subscriber_count = models.IntegerField(_("subscribers"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    # Set by `selectors.with_standing`.
    is_subscribed = is_muted = is_moderated = is_approved = is_banned = False
    permissions: frozenset[str] = frozenset()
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
        return not self.is_banned and (self.access == Access.PUBLIC or self.is_approved or self.is_moderated)


class Rule(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="rules")
    position = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    description_html = models.TextField(blank=True)
    kind = models.CharField(max_length=7, choices=RuleKind, default=RuleKind.ALL, db_default="all")
    violation = models.CharField(max_length=100, blank=True, default="", db_default="")  # as a report says it
    created_at = models.DateTimeField(default=timezone.now, db_default=Now())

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
    """One that is not `listed` holds words that a rule or a bot gave, and is on offer to nobody."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    community = models.ForeignKey(Community, models.CASCADE, related_name="flair_templates")
    kind = models.CharField(max_length=4, choices=FlairKind, default=FlairKind.POST)
    text = models.CharField(max_length=64)
    colour = models.CharField(max_length=10, choices=Colour, default=Colour.GREY)
    moderators_only = models.BooleanField(default=False)
    css_class = models.CharField(max_length=100, blank=True, default="", db_default="")
    reddit_id = models.UUIDField(null=True, blank=True)  # by which rules brought from Reddit know it
    editable = models.BooleanField(default=False, db_default=False)  # whoever takes it may reword it
    listed = models.BooleanField(default=True, db_default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["community"], condition=models.Q(listed=True), name="flair_listed"),
            models.Index(fields=["community", "text"], name="flair_by_text"),
        ]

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
    APPROVE = "approve", _("Approve")
    SPAM = "spam", _("Remove as spam")
    HOLD = "hold", _("Hold for review")
    LOCK = "lock", _("Lock")
    UNLOCK = "unlock", _("Unlock")
    PIN = "pin", _("Pin")
    UNPIN = "unpin", _("Unpin")
    DISTINGUISH = "distinguish", _("Distinguish")
    UNDISTINGUISH = "undistinguish", _("Stop distinguishing")
    SUGGEST_SORT = "suggest_sort", _("Suggest a sort")
    BAN = "ban", _("Ban")
    CHANGE_BAN = "change_ban", _("Change ban")
    UNBAN = "unban", _("Lift ban")
    MUTE = "mute", _("Mute")
    UNMUTE = "unmute", _("Lift mute")
    SUSPEND = "suspend", _("Suspend account")
    UNSUSPEND = "unsuspend", _("Lift suspension")
    ADD_NOTE = "add_note", _("Add note")
    DELETE_NOTE = "delete_note", _("Delete note")
    INVITE_MODERATOR = "invite_moderator", _("Invite moderator")
    END_INVITATION = "end_invitation", _("Withdraw or decline invitation")
    SET_PERMISSIONS = "set_permissions", _("Change permissions")
    DECLINE_REQUEST = "decline_request", _("Decline request to join")
    CLOSE_COMMUNITY = "close_community", _("Close community")
    REOPEN_COMMUNITY = "reopen_community", _("Reopen community")
    MODMAIL = "modmail", _("Modmail")
    EDIT_AUTOMOD = "edit_automod", _("Edit AutoModerator")
    EDIT_SCREENING = "edit_screening", _("Edit screening")
    DISCOUNT_VOTES = "discount_votes", _("Discount votes")
    RESTORE_VOTES = "restore_votes", _("Restore votes")
    EDIT_WIKI = "edit_wiki", _("Edit wiki")
    START_CONTEST = "start_contest", _("Start contest mode")
    END_CONTEST = "end_contest", _("End contest mode")
    IGNORE_REPORTS = "ignore_reports", _("Ignore reports")
    HEED_REPORTS = "heed_reports", _("Stop ignoring reports")
    EXPLAIN_REMOVAL = "explain_removal", _("Explain a removal")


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
    # Reddit's API lists it among the notes on its target, until a moderator takes it off there.
    among_notes = models.BooleanField(default=True, db_default=True)
    created_at = models.DateTimeField(_("when"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("mod log entry"), _("mod log")
        indexes = [models.Index(fields=["community", "id"], name="modlog_by_community")]

    def __str__(self) -> str:
        return self.get_action_display()
