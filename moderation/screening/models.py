from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from communities.models import Community

CLASSIFIER_TAG = "classifier"


def tuning_tag(community_id: int) -> str:
    return f"screening:{community_id}"


class Screen(models.TextChoices):
    LINKS = "links", _("Link farming")
    REPEATS = "repeats", _("Repeated text")
    VELOCITY = "velocity", _("Busy new accounts")
    CLASSIFIER = "classifier", _("Spam classifier")
    TOXICITY = "toxicity", _("Toxicity")


class Action(models.TextChoices):
    OFF = "off", _("Off")
    FLAG = "flag", _("Flag")
    HOLD_WORST = "hold_worst", _("Flag, and hold the worst")
    HOLD = "hold", _("Hold")


class Sensitivity(models.TextChoices):
    LOW = "low", _("Low")
    NORMAL = "normal", _("Normal")
    HIGH = "high", _("High")


class Tuning(models.Model):
    """A community's choice for one screen. Without a row, the screen has its default."""

    pk = models.CompositePrimaryKey("community", "screen")
    community = models.ForeignKey(Community, models.CASCADE, db_index=False, related_name="+")
    screen = models.CharField(max_length=16, choices=Screen)
    action = models.CharField(max_length=16, choices=Action)
    sensitivity = models.CharField(max_length=16, choices=Sensitivity)

    def __str__(self) -> str:
        return f"{self.screen}: {self.action}, {self.sensitivity}"


class Training(models.Model):
    """The one row in which `learning` keeps the spam classifier. The first decision creates it."""

    weights = models.BinaryField(null=True)  # null while there is too little to learn from
    spam = models.PositiveIntegerField(default=0)
    approved = models.PositiveIntegerField(default=0)
    ordinary = models.PositiveIntegerField(default=0)
    # Decisions have changed since the weights were made while these two differ.
    changes = models.PositiveBigIntegerField(default=0)
    changes_learned = models.PositiveBigIntegerField(default=0)
    trained_at = models.DateTimeField(default=timezone.now)
    resting_until = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = verbose_name_plural = _("state of screening")

    def __str__(self) -> str:
        return f"Training of {self.trained_at}"
