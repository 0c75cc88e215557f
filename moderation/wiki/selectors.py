"""Each takes a community as `find_community` found it, and reads what that viewer may."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from communities.models import Community, Permission
from core.cursors import NEWEST, Page, Position
from core.refusals import NotAllowed, NotFound
from moderation.automod.models import Revision as ConfigRevision
from moderation.automod.selectors import LATEST_FIRST, revisions_of
from moderation.wiki import texts
from moderation.wiki.differences import Differences, differences
from moderation.wiki.models import Revision, WikiPage
from moderation.wiki.names import AUTOMOD, plain_name


class NoSuchPage(NotFound):
    def __init__(self) -> None:
        super().__init__(_("This wiki has no such page."))


@dataclass(frozen=True)
class Change:
    """A revision without its text. Its id is unique within its page."""

    page: WikiPage
    pk: int
    author: User
    reason: str
    created_at: datetime


@dataclass(frozen=True)
class Version(Change):
    body: str
    body_html: SafeString


def may_edit(community: Community) -> bool:
    return Permission.CONFIG in community.permissions


def pages_of(community: Community) -> list[WikiPage]:
    """By name. Moderators get the unlisted ones too."""
    pages = WikiPage.objects.filter(community=community)
    found = list(pages if community.is_moderated else pages.filter(moderators_only=False, listed=True))
    if may_edit(community) and revisions_of(community).exists():
        found.append(_config_page())
    return sorted(found, key=lambda page: page.name)


def some_pages_of(community: Community, *, after: str | None, limit: int) -> Page[WikiPage]:
    rest = [page for page in pages_of(community) if page.name > (after or "")]
    return Page(rest[:limit], rest[limit - 1].name if len(rest) > limit else None)


def latest(community: Community, page: str) -> Version | None:
    return _first(_revisions(community, page))


def find_version(community: Community, page: str, revision_id: int | None = None) -> Version:
    """The latest, unless one is named."""
    revisions = _revisions(community, page)
    if version := _first(revisions if revision_id is None else revisions.filter(pk=revision_id)):
        return version
    raise NotFound(_("This page has no such revision.")) if revisions.exists() else NoSuchPage()


def is_latest(community: Community, version: Version) -> bool:
    return not _revisions(community, version.page.name).filter(pk__gt=version.pk).exists()


def changes_in(community: Community, version: Version, *, since: int | None = None) -> Differences | None:
    """Against that revision, or the one before. None if the viewer can read no such one."""
    last = version.pk - 1 if since is None else since
    before = _first(_revisions(community, version.page.name).filter(pk__lte=last))
    return differences(before.body, version.body) if before else None


def history(community: Community, page: str = "", *, after: str | None, limit: int) -> Page[Change]:
    """Of one page or, with none, of the whole wiki. The latest come first."""
    if not page:
        return _whole_history(community, after=after, limit=limit)
    if not (revisions := _revisions(community, page)).exists():
        raise NoSuchPage
    found = LATEST_FIRST.page(_without_text(revisions), after=after, limit=limit)
    return Page([*map(_change, found.items)], found.after)


def _whole_history(community: Community, *, after: str | None, limit: int) -> Page[Change]:
    readable = _readable(community)
    sources = [readable if community.is_moderated else readable.filter(page__listed=True)]
    if may_edit(community):
        sources.append(_revisions(community, AUTOMOD))
    position = NEWEST.decode(after)
    rows = [row for source in sources for row in NEWEST.after(_without_text(source), position)[: limit + 1]]
    changes = sorted(map(_change, rows), key=lambda change: (change.created_at, change.pk), reverse=True)
    places = [Position(change.created_at, change.pk) for change in changes]
    return Page(changes[:limit], NEWEST.page_of_ids(places, limit).after)


def _readable(community: Community) -> QuerySet[Revision | ConfigRevision]:
    revisions = Revision.objects.filter(page__community=community).select_related("page", "author")
    if community.is_moderated:
        return revisions
    return revisions.filter(page__moderators_only=False, pk__gte=F("page__public_from"))


def _revisions(community: Community, page: str) -> QuerySet[Revision | ConfigRevision]:
    if (name := plain_name(page)) != AUTOMOD:
        return _readable(community).filter(page__name=name).order_by("-pk")
    if not may_edit(community):
        raise NotAllowed(_("Only moderators with the “config” permission can read AutoModerator's rules."))
    return revisions_of(community).select_related("note")


def _without_text(rows: QuerySet[Revision | ConfigRevision]) -> QuerySet[Revision | ConfigRevision]:
    return rows.defer("body", "body_html") if rows.model is Revision else rows.defer("config")


def _first(rows: QuerySet[Revision | ConfigRevision]) -> Version | None:
    if not (row := rows.first()):
        return None
    body, html = (row.body, row.body_html) if isinstance(row, Revision) else (row.config, "")
    return Version(**vars(_change(row)), body=body, body_html=texts.shown(body, html))


def _change(row: Revision | ConfigRevision) -> Change:
    if isinstance(row, Revision):
        return Change(row.page, row.pk, row.author, row.reason, row.created_at)
    reason = row.note.reason if hasattr(row, "note") else ""
    return Change(_config_page(), row.pk, row.author, reason, row.created_at)


def _config_page() -> WikiPage:
    """It has no row."""
    return WikiPage(name=AUTOMOD, moderators_only=True)
