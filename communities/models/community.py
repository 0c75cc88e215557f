"""A community, its rules, and who follows or mutes it."""

from typing import NamedTuple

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


class PostKinds(models.TextChoices):
    ANY = "any", _("Any kind of post")
    LINK = "link", _("Links, images and videos only")
    TEXT = "text", _("Text posts and polls only")


class RuleKind(models.TextChoices):
    ALL = "all", _("Posts and comments")
    POST = "post", _("Posts")
    COMMENT = "comment", _("Comments")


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
    """`communities.subscriptions` maintains `subscriber_count`. See `profiles` for `profile_of`."""

    name = models.CharField(_("name"), max_length=50)
    title = models.CharField(_("title"), max_length=100, blank=True)
    summary = models.TextField(blank=True, default="", db_default="")
    description = models.TextField(_("description"), blank=True)
    description_html = models.TextField(blank=True)
    post_kinds = models.CharField(max_length=4, choices=PostKinds, default=PostKinds.ANY, db_default="any")
    nsfw = models.BooleanField(default=False, db_default=False)  # every new post is marked so
    access = models.CharField(_("access"), max_length=10, choices=Access, default=Access.PUBLIC)
    is_imported = models.BooleanField("imported", default=False)
    profile_of = models.OneToOneField(User, models.PROTECT, null=True, blank=True, related_name="+")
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
    def takes_text_posts(self) -> bool:
        return self.post_kinds != PostKinds.LINK

    @property
    def takes_link_posts(self) -> bool:
        """Uploads and crossposts count as links."""
        return self.post_kinds != PostKinds.TEXT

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
