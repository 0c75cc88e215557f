from django.db import models
from django.utils import timezone

from accounts.models import User
from communities.models import Community
from moderation.automod.models import Revision as ConfigRevision


class WikiPage(models.Model):
    """Its name is in lower case, and its text is that of its latest revision."""

    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    name = models.TextField()
    moderators_only = models.BooleanField()
    listed = models.BooleanField(default=True)
    # The revision with which it was last opened to everyone. Earlier ones stay with the moderators.
    public_from = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "name"], name="wiki_page_unique")]

    def __str__(self) -> str:
        return self.name


class Revision(models.Model):
    """None is ever changed. `body_html` is empty where the text is data, and so is shown as it is."""

    page = models.ForeignKey(WikiPage, models.CASCADE, db_index=False, related_name="revisions")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    body = models.TextField(blank=True)
    body_html = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["page", "id"], name="wiki_revision_by_page")]

    def __str__(self) -> str:
        return f"Revision {self.pk}"


class ConfigNote(models.Model):
    """The reason that was given for a revision of AutoModerator's config."""

    revision = models.OneToOneField(ConfigRevision, models.CASCADE, primary_key=True, related_name="note")
    reason = models.TextField()

    def __str__(self) -> str:
        return self.reason
