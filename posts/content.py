"""What posts and comments share: a body, a status and a community."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from communities.models import Community, Role
from core.hooks import hooks
from core.markdown import render_or_refuse
from core.refusals import NotAllowed
from core.text import checked, tidy_markdown
from votes.models import Votable


class Status(models.TextChoices):
    VISIBLE = "visible", _("visible")
    HELD = "held", _("held")
    REMOVED = "removed", _("removed")
    DELETED = "deleted", _("deleted")


HIDDEN = (Status.HELD, Status.REMOVED)  # still whole for the author and the moderators


def look_up(select: str, *columns: str, output: "models.Field[Any, Any]") -> models.Func:
    """By key. For a join to a page of rows, PostgreSQL would often read the whole other table."""
    return models.Func(*columns, template=f"(SELECT {select} = (%(expressions)s))", output_field=output)


FLAIR = "ARRAY[id::text, text, colour] FROM communities_flairtemplate WHERE id"
BYLINE = {
    "author_name": look_up("username FROM accounts_user WHERE id", "author", output=models.TextField()),
    "community_name": look_up(
        "name FROM communities_community WHERE id", "community", output=models.TextField()
    ),
    "author_flair": look_up(
        f"(SELECT {FLAIR} = worn.flair_id) FROM communities_userflair AS worn WHERE (user_id, community_id)",
        *("author", "community"),
        output=ArrayField(models.TextField()),
    ),
    "by_moderator": look_up(
        f"true FROM communities_membership WHERE role = '{Role.MODERATOR}' AND (user_id, community_id)",
        *("author", "community"),
        output=models.BooleanField(),
    ),
}


class AwardCount(NamedTuple):
    slug: str
    name: str
    icon: str
    times: int


class Content(Votable):
    body_limit: ClassVar[int]
    body_required: ClassVar[bool]

    community = models.ForeignKey(
        Community, models.PROTECT, db_index=False, related_name="+", verbose_name=_("community")
    )
    status = models.CharField(_("status"), max_length=7, choices=Status, default=Status.VISIBLE)
    body = models.TextField(_("text"), blank=True)
    body_html = models.TextField(blank=True)
    removal_reason = models.TextField(blank=True)
    locked = models.BooleanField(default=False, db_default=False)
    distinguished = models.BooleanField(default=False, db_default=False)
    edited_at = models.DateTimeField("edited", null=True, blank=True)
    award_count = models.IntegerField(default=0, db_default=0)  # maintained by `awards.services`

    # Annotated, from BYLINE.
    author_name: str | None
    author_flair: Sequence[str] | None
    by_moderator: bool | None
    # Set by `settings.ITEM_FACTS`.
    awards: tuple[AwardCount, ...] = ()

    class Meta:
        abstract = True

    @property
    def text_is_lost(self) -> bool:
        return not self.body

    def refusal_for_status(self) -> NotAllowed:
        return NotAllowed(_("That has been {status}.").format(status=self.get_status_display()))

    def save_status(self, status: Status) -> None:
        self.status = status
        self.save(update_fields=["status"])
        for follow in hooks("STATUS_FOLLOWERS"):
            follow(self)

    def set_body(self, typed: str) -> None:
        self.body = checked(
            tidy_markdown(typed), field="body", limit=self.body_limit, required=self.body_required
        )

    def render_body(self) -> None:
        """Slow for a long text, so it comes after the rate limit and before any lock."""
        self.body_html = render_or_refuse(self.body)
