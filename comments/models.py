from typing import ClassVar

from django.db import models
from django.db.models.functions import Coalesce, Left, Right
from django.utils.http import int_to_base36
from django.utils.translation import gettext_lazy as _
from treebeard.mp_tree import MP_Node

from comments.paths import ALPHABET, INDEXED_PREFIX, STEP, CommentManager
from core.ids import Kind, ThingId
from posts.content import HIDDEN, Content, Status
from posts.models import Post, post_tag
from votes.ranking import BEST, ranking_column

MAX_DEPTH = 5000


def thread_tag(post_id: int) -> str:
    return f"{post_tag(post_id)}/comments"


class Audience(models.IntegerChoices):
    NOBODY = 0
    MODERATORS = 1
    EVERYONE = 2

    @classmethod
    def of(cls, status: str) -> "Audience":
        return (
            cls.EVERYONE if status == Status.VISIBLE else cls.MODERATORS if status in HIDDEN else cls.NOBODY
        )


class Comment(Content, MP_Node):
    """A node of a thread. Rows are never deleted, and treebeard's `depth` is 1 at the top.

    `audience` says whose trees hold the comment: the widest audience of it and of anything under it.
    That is what keeps a placeholder above a live reply and drops a dead leaf. `services.settle_audience`
    maintains it.
    """

    thing_kind = Kind.COMMENT
    karma_column = "comment_karma"
    lock_order = ("-depth", "pk")
    body_limit = 10_000
    body_required = True
    steplen = STEP
    alphabet = ALPHABET

    post = models.ForeignKey(Post, models.PROTECT, db_index=False, related_name="+")
    parent = models.ForeignKey("self", models.PROTECT, null=True, db_index=False, related_name="+")
    path = models.TextField(db_collation="C")
    # What siblings share: their parent's id or, at the top, minus their post's.
    branch = models.GeneratedField(
        expression=Coalesce("parent", -models.F("post")),
        output_field=models.BigIntegerField(),
        db_persist=True,
    )
    audience = models.SmallIntegerField(choices=Audience, default=Audience.EVERYONE)
    best = ranking_column(BEST)

    objects: ClassVar[CommentManager] = CommentManager()

    class Meta:
        verbose_name, verbose_name_plural = _("comment"), _("comments")
        constraints = [
            # By induction from the roots, this makes whole paths unique.
            models.UniqueConstraint(
                "parent", Right("path", STEP), nulls_distinct=False, name="comment_step_unique"
            )
        ]
        indexes = [
            *(
                models.Index(
                    fields=["branch", column, "id"], include=["audience"], name=f"comment_siblings_{column}"
                )
                for column in ("best", "score", "controversy", "created_at")
            ),
            models.Index(Left("path", INDEXED_PREFIX), name="comment_path_prefix"),
            models.Index(fields=["post", "created_at"], name="comment_by_post"),
            models.Index(fields=["author", "created_at", "id"], name="comment_by_author"),
            models.Index(fields=["community", "id"], name="comment_by_community"),
            # For bots' streams. Ids would not do: another site's archive can hold higher ones than ours.
            models.Index(fields=["community", "created_at", "id"], name="comment_community_newest"),
            models.Index(fields=["created_at", "id"], name="comment_site_newest"),
            models.Index(
                fields=["community", "created_at", "id"],
                condition=models.Q(status__in=HIDDEN),
                name="comment_community_hidden",
            ),
            models.Index(
                fields=["community", "edited_at", "id"],
                condition=models.Q(edited_at__isnull=False),
                name="comment_edited",
            ),
            models.Index(
                fields=["post", "author"], condition=models.Q(status__in=HIDDEN), name="comment_hidden"
            ),
        ]

    def __str__(self) -> str:
        return str(self.thing_id)

    def get_absolute_url(self) -> str:
        return f"{self.post.get_absolute_url()}{int_to_base36(self.pk)}/"

    @property
    def answers(self) -> ThingId:
        return ThingId(Kind.COMMENT, self.parent_id) if self.parent_id else ThingId(Kind.POST, self.post_id)
