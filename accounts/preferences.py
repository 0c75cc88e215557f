"""What a person can choose about their pages. The first of each is the default."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Theme(TextChoices):
    AUTO = "auto", _("Match my device")
    LIGHT = "light", _("Light")
    DARK = "dark", _("Dark")


class View(TextChoices):
    CARD = "card", _("Cards")
    COMPACT = "compact", _("Compact")


class PostSort(TextChoices):
    HOT = "hot", _("Hot")
    NEW = "new", _("New")
    TOP = "top", _("Top")
    RISING = "rising", _("Rising")
    CONTROVERSIAL = "controversial", _("Controversial")


class CommentSort(TextChoices):
    BEST = "best", _("Best")
    TOP = "top", _("Top")
    NEW = "new", _("New")
    OLD = "old", _("Old")
    CONTROVERSIAL = "controversial", _("Controversial")


class Nsfw(TextChoices):
    BLUR = "blur", _("Blur them until I choose to look")
    SHOW = "show", _("Show them")
    HIDE = "hide", _("Leave them out of listings")


def names_of(choices: type[TextChoices]) -> tuple[tuple[str, str], ...]:
    """In the site's language, for a busy page that cannot look them up each time."""
    return tuple((value, str(label)) for value, label in choices.choices)
