from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from comments.models import Comment
from comments.things.selectors import Thing
from communities.models import Community
from core.ids import Kind, ThingId
from posts.models import Post

# With fewer, a moderator could tell from an incident how a particular person had voted.
FEWEST_ACCOUNTS = 5
MODELS: dict[int, type[Thing]] = {Kind.POST: Post, Kind.COMMENT: Comment}


class Tuning(models.Model):
    """A community without a row has the defaults."""

    community = models.OneToOneField(Community, models.CASCADE, primary_key=True, related_name="+")
    enabled = models.BooleanField(default=True)
    min_accounts = models.PositiveSmallIntegerField(default=6)
    new_days = models.PositiveSmallIntegerField(default=7)

    def __str__(self) -> str:
        return f"Brigade settings of community {self.pk}"

    def new_since(self, now: datetime) -> datetime:
        return now - timedelta(days=self.new_days)


class Origin(models.Model):
    """A keyed hash of the network that an account was made from."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    network = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Origin of user {self.pk}"


class Watch(models.Model):
    """A thing that has had votes since it was last looked at."""

    pk = models.CompositePrimaryKey("kind", "thing_id")
    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField()
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return str(ThingId(Kind(self.kind), self.thing_id))


class Sign(models.TextChoices):
    NEWCOMERS = "newcomers"
    BATCH = "batch"
    NETWORK = "network"
    RING = "ring"
    RAID = "raid"


class Incident(models.Model):
    """One group's votes in one direction in one thread. It grows while the group goes on voting.

    `signs` holds, for each `Sign` that was seen, the figures that explain it.
    """

    community = models.ForeignKey(Community, models.PROTECT, db_index=False, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, related_name="+")
    flagged = models.CharField(max_length=16)  # the thing that stands for the incident in the queue
    dir = models.SmallIntegerField()
    signs = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["community", "created_at", "id"], name="incident_by_community")]

    def __str__(self) -> str:
        return f"Incident {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("mod:brigade", args=[self.community.name, self.pk])


class Discount(models.Model):
    """A vote in an incident. The row outlasts an undo, so that the vote is never discounted again."""

    pk = models.CompositePrimaryKey("kind", "thing_id", "voter_id")
    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField()
    voter_id = models.BigIntegerField()
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="discounts")

    def __str__(self) -> str:
        return f"A vote on {ThingId(Kind(self.kind), self.thing_id)}"
