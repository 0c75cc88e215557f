from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from comments.models import Comment
from communities.models import Community
from core.ids import Kind, ThingId
from posts.models import Post


class Decision(models.TextChoices):
    APPROVED = "approved", _("Approved")
    REMOVED = "removed", _("Removed")
    SPAM = "spam", _("Removed as spam")


class Source(models.TextChoices):
    REPORT = "report", _("Report")
    AUTOMOD = "automod", _("AutoModerator")
    SPAM = "spam", _("Spam")
    TOXICITY = "toxicity", _("Toxicity")
    BRIGADE = "brigade", _("Votes")


class Case(models.Model):
    """What moderators have to know, or have decided, about a post or a comment. An open one is in the queue.

    Whoever changes one holds the lock on its post or comment.
    """

    community = models.ForeignKey(Community, models.PROTECT, db_index=False, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, db_index=False, related_name="+")
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, db_index=False, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    is_open = models.BooleanField(default=False)
    opened_at = models.DateTimeField(default=timezone.now)
    decision = models.CharField(max_length=8, choices=Decision, blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    decided_at = models.DateTimeField(null=True)
    is_automatic = models.BooleanField(default=False)  # AutoModerator made the decision
    ignores_reports = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["post", "comment"], nulls_distinct=False, name="case_unique")
        ]
        indexes = [models.Index(fields=["community"], condition=models.Q(is_open=True), name="case_open")]

    def __str__(self) -> str:
        return str(self.thing_id)

    @property
    def thing_id(self) -> ThingId:
        return ThingId(Kind.COMMENT, self.comment_id) if self.comment_id else ThingId(Kind.POST, self.post_id)

    @property
    def is_decided_by_staff(self) -> bool:
        return self.decided_by is not None and self.decided_by.is_staff


class Flag(models.Model):
    """One reason for a case: a person's report, or a finding. A decision closes those before it."""

    case = models.ForeignKey(Case, models.CASCADE, db_index=False, related_name="flags")
    source = models.CharField(max_length=10, choices=Source)
    reporter = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # see `queue.reasons`
    rule = models.TextField(blank=True)  # its title when it was cited
    explanation = models.TextField(blank=True)
    address = models.TextField(blank=True)  # of a page with more
    weight = models.FloatField()
    holds = models.BooleanField(default=False)
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "reporter"], name="report_unique")]

    def __str__(self) -> str:
        return f"{self.source} on {self.case}"


class NoteLabel(models.TextChoices):
    BOT_BAN = "bot_ban", _("Banned as a bot")
    PERMA_BAN = "perma_ban", _("Banned for good")
    BAN = "ban", _("Banned")
    ABUSE_WARNING = "abuse_warning", _("Warned for abuse")
    SPAM_WARNING = "spam_warning", _("Warned for spam")
    SPAM_WATCH = "spam_watch", _("Watch for spam")
    SOLID_CONTRIBUTOR = "solid_contributor", _("Solid contributor")
    HELPFUL_USER = "helpful_user", _("Helpful")


class UserNote(models.Model):
    """What a community's moderators write down about a person, for each other."""

    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    text = models.TextField()
    label = models.CharField(max_length=20, choices=NoteLabel, blank=True, default="", db_default="")
    thing = models.CharField(max_length=20, blank=True, default="", db_default="")  # that it is about
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["user", "community"], name="note_by_user")]

    def __str__(self) -> str:
        return f"Note {self.pk}"
