"""What posts and comments share: a body, a status and a community."""

from typing import ClassVar

from django.db import models

from communities.models import Community
from core.markdown import render_markdown
from core.text import checked, tidy_markdown
from votes.models import Votable


class Status(models.TextChoices):
    VISIBLE = "visible"
    HELD = "held"
    REMOVED = "removed"
    DELETED = "deleted"


HIDDEN = (Status.HELD, Status.REMOVED)  # still whole for the author and the moderators

# Look-ups by key. For a join to a page of rows, PostgreSQL would often read the whole other table.
NAMES = {
    f"{relation}_name": models.Func(
        relation, template=f"(SELECT {column} WHERE id = %(expressions)s)", output_field=models.TextField()
    )
    for relation, column in (
        ("author", "username FROM accounts_user"),
        ("community", "name FROM communities_community"),
    )
}


class Content(Votable):
    body_limit: ClassVar[int]
    body_required: ClassVar[bool]

    community = models.ForeignKey(Community, models.PROTECT, db_index=False, related_name="+")
    status = models.CharField(max_length=7, choices=Status, default=Status.VISIBLE)
    body = models.TextField(blank=True)
    body_html = models.TextField(blank=True)
    removal_reason = models.TextField(blank=True)
    edited_at = models.DateTimeField("edited", null=True, blank=True)

    author_name: str | None  # annotated, from NAMES

    class Meta:
        abstract = True

    @property
    def text_is_lost(self) -> bool:
        return not self.body

    def set_body(self, typed: str) -> None:
        self.body = checked(
            tidy_markdown(typed), field="body", limit=self.body_limit, required=self.body_required
        )

    def render_body(self) -> None:
        """Slow for a long text, so it comes after the rate limit and before any lock."""
        self.body_html = render_markdown(self.body)
