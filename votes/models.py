from functools import cache
from typing import ClassVar

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.ids import Kind, ThingId
from votes.ranking import CONTROVERSY, ranking_column


class Votable(models.Model):
    """Something to vote on. `ups` and `downs` are the imported base plus the counted votes.

    Once the row exists, only `tally` changes them.
    """

    thing_kind: ClassVar[Kind]
    karma_column: ClassVar[str]
    tallied: ClassVar[tuple[str, ...]] = ("ups", "downs")
    # The order in which every writer locks several rows, so that none deadlocks with another.
    lock_order: ClassVar[tuple[str, ...]] = ("pk",)

    author = models.ForeignKey(
        User, models.PROTECT, null=True, db_index=False, related_name="+", verbose_name=_("author")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    base_ups = models.IntegerField(default=0)
    base_downs = models.IntegerField(default=0)
    ups = models.IntegerField(default=0)
    downs = models.IntegerField(default=0)
    score = models.GeneratedField(
        verbose_name=_("score"),
        expression=models.F("ups") - models.F("downs"),
        output_field=models.IntegerField(),
        db_persist=True,
    )
    controversy = ranking_column(CONTROVERSY)

    class Meta:
        abstract = True

    @property
    def thing_id(self) -> ThingId:
        return ThingId(self.thing_kind, self.pk)


@cache
def votable_models() -> list[type[Votable]]:
    return [apps.get_model(label) for label in settings.VOTABLE_MODELS]


class Vote(models.Model):
    """A user's latest word on a thing. A cleared vote stays as a row with `dir` 0.

    One that no longer `counts` is in no total but its voter's own, whichever way they turn it afterwards.
    """

    pk = models.CompositePrimaryKey("kind", "thing_id", "user")
    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField()
    user = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    dir = models.SmallIntegerField()
    prev = models.SmallIntegerField(default=0)
    cast_at = models.DateTimeField(default=timezone.now)
    counts = models.BooleanField(default=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(dir__in=[-1, 0, 1]), name="vote_direction")]
        indexes = [
            models.Index(fields=["user", "kind", "thing_id"], include=["dir", "counts"], name="vote_of_user")
        ]

    def __str__(self) -> str:
        return f"{self.dir:+} on {ThingId(Kind(self.kind), self.thing_id)}"


class Delta(models.Model):
    """A change that `tally` has yet to add to a thing's totals, to its author's karma, or to both.

    The ids are plain numbers: a foreign key would make every voter lock the author's row.
    """

    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField(null=True)
    actor_id = models.BigIntegerField(null=True)
    author_id = models.BigIntegerField(null=True)
    ups = models.IntegerField(db_default=0)
    downs = models.IntegerField(db_default=0)
    comment_count = models.IntegerField(db_default=0)
    claps = models.IntegerField(db_default=0)
    karma = models.BigIntegerField(db_default=0)

    class Meta:
        indexes = [models.Index(fields=["actor_id"], name="delta_of_actor")]

    def __str__(self) -> str:
        return f"Delta {self.pk}"


class Shelf(models.IntegerChoices):
    """Each is a bit, so that one number says where a reader has put a thing."""

    SAVED = 1
    HIDDEN = 2
    MUTED = 4  # by its author, who then hears of no replies to it


class Bookmark(models.Model):
    """A thing that a user has saved, hidden or muted."""

    user = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    shelf = models.SmallIntegerField(choices=Shelf)
    kind = models.SmallIntegerField()
    thing_id = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "thing_id", "shelf"], name="bookmark_unique")
        ]
        indexes = [models.Index(fields=["user", "shelf", "created_at", "id"], name="bookmark_by_time")]

    def __str__(self) -> str:
        return str(self.thing)

    @property
    def thing(self) -> ThingId:
        return ThingId(Kind(self.kind), self.thing_id)
