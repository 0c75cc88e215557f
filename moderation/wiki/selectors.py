"""Each takes a community as `find_community` found it, and reads what that viewer may."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from communities.models import Community, Permission
from core.cursors import NEWEST, Page
from core.differences import Differences, differences
from core.refusals import NotAllowed, NotFound
from moderation.automod.models import Revision as ConfigRevision
from moderation.automod.selectors import revisions_of
from moderation.wiki import texts
from moderation.wiki.models import Revision, WikiPage
from moderation.wiki.names import AUTOMOD, plain_name

Rows = QuerySet[Revision | ConfigRevision]


class NoSuchPage(NotFound):
    def __init__(self) -> None:
        super().__init__(_("This wiki has no such page."), code="PAGE_NOT_FOUND")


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


def history_rows(community: Community, page: str = "") -> dict[bool, Rows]:
    """Of one page or, with none, of the whole wiki, by whether they are AutoModerator's. See `change_of`."""
    if page:
        if not (revisions := _revisions(community, page)).exists():
            raise NoSuchPage
        return {revisions.model is ConfigRevision: _without_text(revisions)}
    readable = _without_text(_readable(community))
    sources = {False: readable if community.is_moderated else readable.filter(page__listed=True)}
    if may_edit(community):
        sources[True] = _without_text(_revisions(community, AUTOMOD))
    return sources


def history(community: Community, page: str = "", *, after: str | None, limit: int) -> Page[Change]:
    """The latest come first."""
    found = NEWEST.merged_page(history_rows(community, page).values(), after=after, limit=limit)
    return Page([*map(change_of, found.items)], found.after)


def change_of(row: Revision | ConfigRevision) -> Change:
    if isinstance(row, Revision):
        return Change(row.page, row.pk, row.author, row.reason, row.created_at)
    reason = row.note.reason if hasattr(row, "note") else ""
    return Change(_config_page(), row.pk, row.author, reason, row.created_at)


def _readable(community: Community) -> Rows:
    revisions = Revision.objects.filter(page__community=community).select_related("page", "author")
    if community.is_moderated:
        return revisions
    return revisions.filter(page__moderators_only=False, pk__gte=F("page__public_from"))


def _revisions(community: Community, page: str) -> Rows:
    if (name := plain_name(page)) != AUTOMOD:
        return _readable(community).filter(page__name=name).order_by("-pk")
    if not may_edit(community):
        raise NotAllowed(_("Only moderators with the “config” permission can read AutoModerator's rules."))
    return revisions_of(community).select_related("note")


def _without_text(rows: Rows) -> Rows:
    return rows.defer("body", "body_html") if rows.model is Revision else rows.defer("config")


def _first(rows: Rows) -> Version | None:
    if not (row := rows.first()):
        return None
    body, html = (row.body, row.body_html) if isinstance(row, Revision) else (row.config, "")
    return Version(**vars(change_of(row)), body=body, body_html=texts.shown(body, html))


def _config_page() -> WikiPage:
    """It has no row."""
    return WikiPage(name=AUTOMOD, moderators_only=True)
