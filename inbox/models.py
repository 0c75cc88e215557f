from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from comments.models import Comment
from communities.models import Community
from posts.models import Post


def inbox_tag(user_id: int) -> str:
    return f"inbox:{user_id}"


class Conversation(models.Model):
    """One person's side of it. The other has their own, so either can delete theirs for good."""

    owner = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    other = models.ForeignKey(User, models.PROTECT, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "other"], name="conversation_unique")]
        indexes = [models.Index(fields=["owner", "updated_at", "id"], name="conversation_by_time")]

    def __str__(self) -> str:
        return f"Conversation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("conversation", args=[self.pk])


class Message(models.Model):
    """One side's copy."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False, related_name="messages")
    outgoing = models.BooleanField()
    subject = models.TextField(blank=True, default="", db_default="")  # with one, it starts a new topic
    body = models.TextField()
    body_html = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["conversation", "id"], name="message_by_conversation")]

    def __str__(self) -> str:
        return f"Message {self.pk}"


class Letter(models.Model):
    """What a community's moderators, or with no community the staff, have to tell one person."""

    community = models.ForeignKey(Community, models.PROTECT, null=True, db_index=False, related_name="+")
    subject = models.TextField()
    body = models.TextField()
    body_html = models.TextField()
    address = models.TextField()  # of the page that it is about
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Letter {self.pk}"


class NoticeType(models.TextChoices):
    REPLY = "reply", _("Replies")
    MENTION = "mention", _("Mentions")
    AWARD = "award", _("Awards")
    MESSAGE = "message", _("Messages")
    MODERATION = "moderation", _("From moderators")


class Notice(models.Model):
    """Points at one post, comment, message or letter. It copies no text, so it cannot outlive any."""

    recipient = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    type = models.CharField(max_length=10, choices=NoticeType)
    author = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    community = models.ForeignKey(Community, models.PROTECT, null=True, db_index=False, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, null=True, db_index=False, related_name="+")
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, db_index=False, related_name="+")
    message = models.OneToOneField(Message, models.CASCADE, null=True, related_name="notice")
    letter = models.OneToOneField(Letter, models.CASCADE, null=True, related_name="notice")
    # An award's entry in the ledger, and its `slug`, `name` and `icon`. Its giver is not named.
    gift = models.BigIntegerField(null=True)
    award = models.JSONField(null=True)
    read = models.BooleanField(default=False)
    to_mail = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # Without the type: a reply that also mentions its recipient is one notice.
            models.UniqueConstraint(
                fields=["comment", "post", "recipient", "gift", "message", "letter"],
                nulls_distinct=False,
                name="notice_unique",
            )
        ]
        indexes = [
            models.Index(fields=["recipient", "id"], name="notice_by_recipient"),
            models.Index(fields=["recipient", "id"], condition=models.Q(read=False), name="notice_unread"),
            models.Index(fields=["recipient"], condition=models.Q(to_mail=True), name="notice_to_mail"),
        ]

    def __str__(self) -> str:
        return f"Notice {self.pk}"


class MailChoice(models.Model):
    """The types of notice that a person wants by email too."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    types = ArrayField(models.CharField(max_length=10, choices=NoticeType), default=list)
    mailed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Mail choice of {self.user}"
