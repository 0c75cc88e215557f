from datetime import datetime
from typing import NamedTuple

from django.db.models import DateTimeField, F, Func, Max, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from articles.drafts.changes import applied, unpacked
from articles.models import Article, Draft, Version
from core.cursors import Order, Page, Position
from core.refusals import NotFound
from posts.content import Status

BY_SAVE = Order("updated_at", datetime)
BY_NUMBER = Order("number", int)
LARGE_CUT = 40  # characters: more than mending a slip takes
STRETCH = Func(
    "created_at", template="date_bin('10 min', %(expressions)s, 'epoch')", output_field=DateTimeField()
)


class Text(NamedTuple):
    version: int
    title: str
    body: str
    saved_at: datetime


def drafts_of(owner: User) -> QuerySet[Draft]:
    """Nobody else may know that they exist, not even staff."""
    drafts = Draft.objects.filter(owner=owner).select_related("article__post__community")
    return drafts.defer("article__body", "article__html", "article__post__body", "article__post__body_html")


def find_draft(owner: User, draft_id: int) -> Draft:
    return _found(drafts_of(owner).filter(pk=draft_id))


def find_draft_of_article(owner: User, post_id: int) -> Draft:
    return _found(drafts_of(owner).filter(article=post_id))


def published_from(draft: Draft) -> Article | None:
    """Unless it has been unpublished since."""
    article: Article | None = getattr(draft, "article", None)
    return article if article and article.post.status != Status.DELETED else None


def text_of(draft: Draft, number: int | None = None) -> Text:
    """By default the latest. It is the last full copy, with the changes since."""
    number = draft.version if number is None else number
    if not 1 <= number <= draft.version:
        message = _("There is no version {number} of this draft: the latest is {latest}.")
        raise NotFound(message.format(number=number, latest=draft.version))
    earlier = Version.objects.filter(draft=draft, number__lte=number)
    last_copy = earlier.filter(copy__isnull=False).order_by("-number").values("number")[:1]
    versions = list(earlier.filter(number__gte=last_copy).order_by("number"))
    if not versions:
        raise NotFound(_("You have no such draft."))
    body = bytes(versions[0].copy or b"").decode()
    for version in versions[1:]:
        body = applied(body, unpacked(version.changes))
    return Text(number, versions[-1].title, body, versions[-1].created_at)


def history(draft: Draft, *, every: bool = True, after: str | None, limit: int) -> Page[Version]:
    """Newest first. Without `every`, only the last of each ten minutes, and those before a large cut."""
    versions = Version.objects.filter(draft=draft).defer("changes", "copy")
    if not every:
        lasts = versions.annotate(stretch=STRETCH).values("stretch").annotate(last=Max("number"))
        uncut = versions.filter(deleted__gte=LARGE_CUT).values(before=F("number") - 1)
        versions = versions.filter(Q(number__in=lasts.values("last")) | Q(number__in=uncut))
    if position := BY_NUMBER.decode(after):
        versions = versions.filter(number__lt=position.value)
    found = list(versions.order_by("-number")[: limit + 1])
    return Page(found[:limit], BY_NUMBER.page_of_ids([Position(v.number, 0) for v in found], limit).after)


def _found(drafts: QuerySet[Draft]) -> Draft:
    if draft := drafts.first():
        return draft
    raise NotFound(_("You have no such draft."))
