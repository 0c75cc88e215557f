from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.web.jinja import url
from posts.models import Media, Post, post_tag

MOST_CHARACTERS = 300_000
MOST_CLAPS = 50


class Draft(models.Model):
    """Its text is in its versions. `drafts.services` keeps the latest's number, title and length here."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    title = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=1)
    length = models.PositiveIntegerField(default=0)  # in code points
    created_at = models.DateTimeField(default=timezone.now)
    # Not indexed, so that a save leaves the indexes alone.
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title or str(_("Untitled"))

    def get_absolute_url(self) -> str:
        return url("draft", self.pk)


class Version(models.Model):
    """One save. Its text is in bytes, since a text column could not hold a NUL that was pasted in."""

    pk = models.CompositePrimaryKey("draft", "number")
    draft = models.ForeignKey(Draft, models.CASCADE, db_index=False, related_name="versions")
    number = models.PositiveIntegerField()
    title = models.TextField(blank=True)
    length = models.PositiveIntegerField()
    deleted = models.PositiveIntegerField(default=0)  # how much of the version before it took out
    changes = models.BinaryField()  # from the version before: see `drafts.changes`
    copy = models.BinaryField(null=True)  # the whole text, in UTF-8
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Version {self.number}"


class DraftImage(models.Model):
    """An upload that has been found in a draft, and so is not forgotten for being in no post."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="+")
    media = models.OneToOneField(Media, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.media_id)


class Article(models.Model):
    """A version of a draft, as it was published. Its post has the title, the opening, and who may see it."""

    post = models.OneToOneField(Post, models.PROTECT, primary_key=True, related_name="article")
    writer = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    draft = models.OneToOneField(Draft, models.SET_NULL, null=True, related_name="article")
    version = models.PositiveIntegerField()
    slug = models.CharField(max_length=60)  # from its first title
    metered = models.BooleanField(default=False)
    body = models.TextField(blank=True)
    html = models.TextField(blank=True)
    opening_end = models.PositiveIntegerField(default=0)  # in `html`
    words = models.PositiveIntegerField(default=0)
    cover = models.ForeignKey(Media, models.SET_NULL, null=True, related_name="+")
    origin = models.TextField(blank=True)  # stands in for `settings.SITE_URL`
    drawn_with = models.CharField(max_length=16, blank=True)  # see `pages.drawing.stamp`
    pushed = models.BooleanField(default=False)  # see `following.feed`

    class Meta:
        indexes = [
            models.Index(fields=["writer", "post"], name="article_by_writer"),
            models.Index(
                fields=["writer", "post"], condition=models.Q(pushed=False), name="article_unpushed"
            ),
        ]

    def __str__(self) -> str:
        return post_tag(self.pk)

    def get_absolute_url(self) -> str:
        return url("article", self.pk, self.slug)


class Clap(models.Model):
    """A reader's total for an article. `prev` is the one before it, as with a vote."""

    pk = models.CompositePrimaryKey("article", "user")
    article = models.ForeignKey(Article, models.PROTECT, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    count = models.PositiveSmallIntegerField()
    prev = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(count__lte=MOST_CLAPS), name="clap_limit")]

    def __str__(self) -> str:
        return f"{self.count} for {self.article}"


class Follow(models.Model):
    follower = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    writer = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["follower", "writer"], name="follow_unique")]
        indexes = [models.Index(fields=["writer", "follower"], name="follow_by_writer")]

    def __str__(self) -> str:
        return f"{self.follower} follows {self.writer}"


class Meter(models.Model):
    """The metered articles that an account, or a visitor's cookie, has opened in a month."""

    pk = models.CompositePrimaryKey("reader", "month")
    reader = models.CharField(max_length=80)
    month = models.DateField(db_index=True)
    articles = ArrayField(models.BigIntegerField())

    def __str__(self) -> str:
        return f"Meter for {self.month:%Y-%m}"


class Member(models.Model):
    """Someone who skips the meter, for good or until a time."""

    user = models.OneToOneField(
        User, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("user")
    )
    until = models.DateTimeField(_("until"), null=True)
    created_at = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("member"), _("members")

    def __str__(self) -> str:
        return str(self.user)
