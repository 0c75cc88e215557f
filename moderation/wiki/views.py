"""Reading the wiki."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from communities.selectors import find_community
from core.api.parsing import PageQuery
from moderation.wiki import selectors
from moderation.wiki.names import INDEX, plain_name
from moderation.wiki.serializers import VersionQuery


@require_safe
def front(request: HttpRequest, name: str) -> HttpResponse:
    has_index = selectors.latest(find_community(request.user, name), INDEX)
    return read(request, name, INDEX) if has_index else pages(request, name)


@require_safe
def read(request: HttpRequest, name: str, page: str) -> HttpResponse:
    community = find_community(request.user, name)
    revision_id = VersionQuery.parse(request.GET)["revision_id"]
    context = {"community": community, "page_name": plain_name(page)}
    try:
        version = selectors.find_version(community, page, revision_id)
    except selectors.NoSuchPage:
        return render(request, "wiki/missing.html", context, status=404)
    if revision_id is None:
        return render(request, "wiki/page.html", {**context, "version": version})
    changes, is_latest = selectors.changes_in(community, version), selectors.is_latest(community, version)
    context |= {"version": version, "changes": changes, "is_latest": is_latest}
    return render(request, "wiki/revision.html", context)


@require_safe
def pages(request: HttpRequest, name: str) -> HttpResponse:
    community = find_community(request.user, name)
    return render(
        request, "wiki/pages.html", {"community": community, "pages": selectors.pages_of(community)}
    )


@require_safe
def history(request: HttpRequest, name: str, page: str = "") -> HttpResponse:
    community, page = find_community(request.user, name), plain_name(page)
    changes = selectors.history(community, page, **PageQuery.parse(request.GET))
    return render(request, "wiki/history.html", {"community": community, "page_name": page, "page": changes})
