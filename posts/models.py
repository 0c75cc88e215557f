import re
import uuid
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from accounts.models import User
from core.ids import Kind, ThingId
from core.jinja import url
from posts.content import Content, Status
from votes.ranking import HOT, ranking_column


class PostKind(models.TextChoices):
    TEXT = "text"
    LINK = "link"
    IMAGE = "image"


class Image(NamedTuple):
    """What pages and the API need of a post's `Media`."""

    pk: uuid.UUID
    url: str
    thumbnail_url: str
    width: int
    height: int


@lru_cache(maxsize=8192)
def post_tag(post_id: int) -> str:
    return str(ThingId(Kind.POST, post_id))


def _listing_indexes() -> list[models.Index]:
    listed = models.Q(status=Status.VISIBLE)
    return [
        models.Index(fields=[*scope, column, "id"], condition=listed, name=f"post_{name}_{column}")
        for name, scope in (("site", []), ("community", ["community"]))
        for column in ("created_at", "hot", "score", "controversy")
    ]


class Post(Content):
    """`votes.tally` maintains `comment_count`, the number of visible comments."""

    thing_kind = Kind.POST
    karma_column = "post_karma"
    tallied = (*Content.tallied, "comment_count")
    body_limit = 40_000
    body_required = False

    kind = models.CharField(max_length=12, choices=PostKind, default=PostKind.TEXT)
    title = models.TextField()
    url = models.TextField(blank=True)
    nsfw = models.BooleanField("NSFW", default=False)
    comment_count = models.IntegerField("comments", default=0)
    hot = ranking_column(HOT)

    # Set by `selectors.with_images`.
    images: tuple[Image, ...] = ()

    class Meta:
        indexes = [
            *_listing_indexes(),
            models.Index(fields=["author", "created_at", "id"], name="post_by_author"),
            models.Index(fields=["community", "id"], name="post_by_community"),
        ]

    def __str__(self) -> str:
        return self.title or str(self.thing_id)

    def get_absolute_url(self) -> str:
        return url("thread", self.community_name, self.pk, self.slug)

    @cached_property
    def community_name(self) -> str:
        """Usually annotated, from NAMES."""
        return self.community.name

    @property
    def slug(self) -> str:
        # Addresses are shown to everyone, so a hidden title must not be in one.
        words = slugify(self.title) if self.status == Status.VISIBLE else ""
        return re.sub("-+", "_", words[:50].rpartition("-")[0] if len(words) > 50 else words) or "_"

    @property
    def text_is_lost(self) -> bool:
        return not self.title

    @property
    def is_archived(self) -> bool:
        days = settings.ARCHIVE_AFTER_DAYS
        return days > 0 and self.created_at < timezone.now() - timedelta(days=days)


class Media(models.Model):
    """An uploaded image. Until it is in a post, only its owner can see it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="media")
    file = models.FileField()
    thumbnail = models.FileField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "media"

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def url(self) -> str:
        return reverse("media", args=[self.pk])

    @property
    def thumbnail_url(self) -> str:
        return reverse("thumbnail", args=[self.pk])
