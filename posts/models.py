import re
import uuid
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.preferences import CommentSort
from communities.models import FlairTemplate, community_tag
from core.ids import Kind, ThingId
from core.web.jinja import url
from posts.content import HIDDEN, Content, Status
from votes.ranking import HOT, ranking_column

if TYPE_CHECKING:
    from posts.attachments import ShownArticle, ShownMedia, ShownPoll


class PostKind(models.TextChoices):
    TEXT = "text"
    LINK = "link"
    IMAGE = "image"
    VIDEO = "video"
    POLL = "poll"
    CROSSPOST = "crosspost"
    ARTICLE = "article"


TEXT_KINDS = (PostKind.TEXT, PostKind.POLL, PostKind.ARTICLE)  # what Reddit calls self posts


def sitemap_tag(community_name: str) -> str:
    return f"{community_tag(community_name)}/sitemap"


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
    """`votes.tally` maintains `comment_count`, the number of visible comments, and an article's `claps`.

    A post that has been crossposted is its own `original`, so that one value names the whole set.
    """

    thing_kind = Kind.POST
    karma_column = "post_karma"
    tallied = (*Content.tallied, "comment_count", "claps")
    body_limit = 40_000
    body_required = False

    kind = models.CharField(max_length=12, choices=PostKind, default=PostKind.TEXT)
    title = models.TextField(_("title"))
    url = models.TextField(_("link"), blank=True)
    nsfw = models.BooleanField("NSFW", default=False)
    spoiler = models.BooleanField(default=False, db_default=False)
    flair = models.ForeignKey(FlairTemplate, models.SET_NULL, null=True, db_index=False, related_name="+")
    link_key = models.CharField(max_length=32, blank=True, default="", db_default="")
    link_title = models.TextField(blank=True, default="", db_default="")
    has_preview = models.BooleanField(default=False, db_default=False)
    original = models.ForeignKey("self", models.PROTECT, null=True, db_index=False, related_name="+")
    borrows_title = models.BooleanField(default=False, db_default=False)
    pin_slot = models.SmallIntegerField(null=True)  # among its community's announcements
    pinned_comment_id = models.BigIntegerField(null=True)
    suggested_sort = models.CharField(
        max_length=16, choices=CommentSort, blank=True, default="", db_default=""
    )
    contest_mode = models.BooleanField(default=False, db_default=False)  # see `comments.threads.contest`
    comment_count = models.IntegerField(_("comments"), default=0)
    claps = models.IntegerField(default=0, db_default=0)
    hot = ranking_column(HOT)

    worn_flair: list[str] | None  # annotated
    # Set by `selectors.with_attachments`.
    shown_media: "tuple[ShownMedia, ...]" = ()
    shown_poll: "ShownPoll | None" = None
    public_original: "Post | None" = None
    shown_article: "ShownArticle | None" = None

    class Meta:
        verbose_name, verbose_name_plural = _("post"), _("posts")
        constraints = [
            models.UniqueConstraint(
                fields=["community", "pin_slot"],
                condition=models.Q(pin_slot__isnull=False),
                name="post_pinned",
            )
        ]
        indexes = [
            *_listing_indexes(),
            models.Index(fields=["author", "created_at", "id"], name="post_by_author"),
            models.Index(fields=["community", "id"], name="post_by_community"),
            models.Index(
                fields=["community", "created_at", "id"],
                condition=models.Q(status__in=HIDDEN),
                name="post_hidden",
            ),
            models.Index(fields=["id"], condition=models.Q(contest_mode=True), name="post_contests"),
            models.Index(
                fields=["community", "link_key"], condition=~models.Q(link_key=""), name="post_by_link"
            ),
            models.Index(
                fields=["original"], condition=models.Q(original__isnull=False), name="post_by_original"
            ),
            *(
                models.Index(
                    fields=["flair", column, "id"],
                    condition=models.Q(flair__isnull=False),
                    name=f"post_flair_{column}",
                )
                for column in ("created_at", "hot", "score")
            ),
        ]

    def __str__(self) -> str:
        return self.title or str(self.thing_id)

    def get_absolute_url(self) -> str:
        return url("thread", self.community_name, self.pk, self.slug)

    @cached_property
    def community_name(self) -> str:
        """Usually annotated, from BYLINE."""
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


class MediaKind(models.TextChoices):
    IMAGE = "image"
    VIDEO = "video"


class MediaState(models.TextChoices):
    READY = "ready"
    PROCESSING = "processing"
    FAILED = "failed"


class Media(models.Model):
    """An uploaded image or video, or a link's picture. Until it is in a post, only its owner can see it.

    While a video is processed, `file` is what was uploaded, and is never served.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="media")
    position = models.PositiveSmallIntegerField(default=0)
    kind = models.CharField(max_length=5, choices=MediaKind, default=MediaKind.IMAGE)
    state = models.CharField(max_length=10, choices=MediaState, default=MediaState.READY)
    error = models.TextField(blank=True)
    alt = models.TextField(blank=True)
    file = models.FileField()
    preview = models.FileField(blank=True)
    thumbnail = models.FileField()
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    duration = models.FloatField(null=True)
    animated = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "media"
        indexes = [
            models.Index(
                fields=["leased_until"], condition=models.Q(state="processing"), name="media_waiting"
            )
        ]

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def stem(self) -> str:
        # A bucket overwrites, so a conversion that takes over from another must not use the same names.
        retry = f"-{self.attempts}" if self.attempts > 1 else ""
        return f"{self.kind}s/{self.pk.hex[:2]}/{self.pk.hex}{retry}"

    @property
    def stored_names(self) -> list[str]:
        return [str(file.name) for file in (self.file, self.preview, self.thumbnail) if file]


class Poll(models.Model):
    post = models.OneToOneField(Post, models.PROTECT, primary_key=True, related_name="poll")
    closes_at = models.DateTimeField()

    def __str__(self) -> str:
        return post_tag(self.pk)


class PollOption(models.Model):
    """`polls.vote_in_poll` maintains `votes`: the imported base plus those cast here."""

    poll = models.ForeignKey(Poll, models.CASCADE, related_name="options")
    text = models.TextField()
    votes = models.IntegerField(default=0)
    base_votes = models.IntegerField(default=0, db_default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class PollVote(models.Model):
    user = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    poll = models.ForeignKey(Poll, models.CASCADE, related_name="+")
    option = models.ForeignKey(PollOption, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "poll"], name="poll_vote_unique")]

    def __str__(self) -> str:
        return f"{self.user} in {self.poll}"
