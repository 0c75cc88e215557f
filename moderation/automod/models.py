from django.db import models
from django.utils import timezone

from accounts.models import User
from communities.models import Community


def automod_tag(community_id: int) -> str:
    return f"automod:{community_id}"


class Revision(models.Model):
    """A community's config as it was once saved. The latest is in force, and none is ever changed."""

    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    config = models.TextField(blank=True)
    rule_count = models.PositiveIntegerField()
    # Where its author reached the site. Rules run outside any request, and {{permalink}} is absolute.
    origin = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["community", "id"], name="revision_by_community")]

    def __str__(self) -> str:
        return f"Revision {self.pk}"


class Firing(models.Model):
    """A rule has fired on this post or comment."""

    pk = models.CompositePrimaryKey("kind", "thing_id", "digest")
    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField()
    digest = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.digest
