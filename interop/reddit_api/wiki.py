"""A community's wiki."""

import re
from collections.abc import Iterable
from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _

from communities.selectors import find_community, find_moderated_community
from core.cursors import NEWEST
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid, status_error
from interop.reddit_api.objects.accounts import account
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import ACCOUNT, Json, listing, markup, seconds, wrapped
from moderation.wiki import selectors, services
from moderation.wiki.names import AUTOMOD, INDEX, plain_name
from moderation.wiki.selectors import Change

routes = Routes()

WIKI = f"{IN_COMMUNITY}/wiki"
CURSOR = "WikiRevision_"
UNKNOWN = -1  # the number of an id that this site did not give out
# Whether only moderators can read. Levels 0 and 1 differ in who edits, and here that is always they.
PERMLEVELS = {"0": False, "1": False, "2": True}


@routes.get(f"{WIKI}/pages", scope="wikiread")
def pages(call: Call, name: str) -> Json:
    found = selectors.pages_of(find_community(call.viewer, name))
    return wrapped("wikipagelisting", [page.name for page in found])


@routes.get(f"{WIKI}/revisions", f"{WIKI}/revisions/<path:page>", scope="wikiread")
def revisions(call: Call, name: str, page: str = "") -> Json:
    readable = selectors.history_rows(find_community(call.viewer, name), page)
    sources = {_naming(is_config): rows for is_config, rows in readable.items()}
    window = paging.window(call, sources, NEWEST)
    rows = {naming: rows.in_bulk([pk for _kind, pk in window.items]) for naming, rows in sources.items()}
    changes = [selectors.change_of(rows[naming][pk]) for naming, pk in window.items if pk in rows[naming]]
    authors = _authors(call, changes)
    children = (
        {
            "id": _id_of(change),
            "page": change.page.name,
            "timestamp": seconds(change.created_at),
            "reason": change.reason or None,
            "author": authors.get(change.author.pk),
            "revision_hidden": False,
        }
        for change in changes
    )
    return listing(children, window.after)


@routes.get(f"{WIKI}/settings/<path:page>", scope="modwiki")
def settings(call: Call, name: str, page: str) -> Json:
    row = selectors.find_version(find_moderated_community(call.actor, name), page).page
    permlevel = 2 if row.moderators_only else 0
    return wrapped("wikipagesettings", {"permlevel": permlevel, "listed": row.listed, "editors": []})


@routes.post(f"{WIKI}/settings/<path:page>", scope="modwiki")
def arrange(call: Call, name: str, page: str) -> Json:
    chosen = {"moderators_only": call.choice("permlevel", PERMLEVELS), "listed": call.flag("listed", True)}
    services.arrange_page(actor=call.actor, name=name, page=page, **chosen)
    return settings(call, name, page)


@routes.get(WIKI, f"{WIKI}/<path:page>", scope="wikiread")
def read(call: Call, name: str, page: str = INDEX) -> Json:
    community = find_community(call.viewer, name)
    version = selectors.find_version(community, page, _number(call, "v", page))
    data = {
        "content_md": version.body,
        "content_html": markup(version.body_html) or "",
        "may_revise": selectors.may_edit(community),
        "reason": version.reason or None,
        "revision_by": _authors(call, [version]).get(version.author.pk),
        "revision_date": seconds(version.created_at),
        "revision_id": _id_of(version),
    }
    return wrapped("wikipage", data)


@routes.post(f"{IN_COMMUNITY}/api/wiki/edit", scope="wikiedit", commits_itself=True)
def edit(call: Call, name: str) -> Json | HttpResponse:
    if not call.has("content"):  # taken as empty, it would wipe the page
        raise invalid("NO_TEXT", _("Send the page's text as `content`."), "content")
    try:
        services.save_page(
            actor=call.actor,
            name=name,
            page=call.text("page"),
            body=call.text("content"),
            reason=call.text("reason"),
            previous=_number(call, "previous", call.text("page")),
            origin=call.absolute(""),
        )
    except services.StaleEdit as stale:
        theirs = {"newcontent": stale.current.body, "newrevision": _id_of(stale.current)}
        return status_error(409, stale.message, None, reason="EDIT_CONFLICT", **theirs)
    except services.BadRules as error:
        return status_error(415, error.messages[0], reason="SPECIAL_ERRORS", special_errors=error.messages)
    return {}


@routes.post(f"{IN_COMMUNITY}/api/wiki/revert", scope="modwiki", commits_itself=True)
def revert(call: Call, name: str) -> Json:
    page, origin = call.text("page"), call.absolute("")
    revision_id = _number(call, "revision", page) or UNKNOWN
    services.revert_page(actor=call.actor, name=name, page=page, revision_id=revision_id, origin=origin)
    return {}


def _authors(call: Call, changes: Iterable[Change]) -> dict[int, Json]:
    authors = {change.author for change in changes if not change.author.is_erased}
    return {author.pk: wrapped(ACCOUNT, account(call, author)) for author in authors}


def _naming(is_config: bool) -> paging.Naming:
    """Ids are UUIDs. AutoModerator's revisions are numbered apart, so one digit tells the two kinds."""

    def number(cursor: str) -> int | None:
        pattern = f"(?i){CURSOR}(0{{8}}-0000-000{is_config:d}-[0-7][0-9a-f]{{3}}-[0-9a-f]{{12}})"
        return UUID(match[1]).int % 2**64 if (match := re.fullmatch(pattern, cursor)) else None

    return paging.Naming(lambda pk: f"{CURSOR}{UUID(int=is_config << 64 | pk)}", number)


def _id_of(change: Change) -> str:
    return _naming(change.page.name == AUTOMOD).name(change.pk).removeprefix(CURSOR)


def _number(call: Call, parameter: str, page: str) -> int | None:
    if not (typed := call.line(parameter)):
        return None
    return _naming(plain_name(page) == AUTOMOD).number(CURSOR + typed) or UNKNOWN
