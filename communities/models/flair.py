"""Flair, and who wears it."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from communities.models.community import Community


class FlairKind(models.TextChoices):
    POST = "post", _("Posts")
    USER = "user", _("People")


class Colour(models.TextChoices):
    """Names and not values, so that each theme has a readable shade of every one."""

    GREY = "grey", _("Grey")
    RED = "red", _("Red")
    AMBER = "amber", _("Amber")
    GREEN = "green", _("Green")
    TEAL = "teal", _("Teal")
    BLUE = "blue", _("Blue")
    VIOLET = "violet", _("Violet")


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
