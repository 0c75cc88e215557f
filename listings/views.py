from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.selectors import find_user
from comments.selectors import comments_by
from core.api.parsing import PageQuery
from listings.rankings import SORTS, WINDOWED_SORTS, WINDOWS
from listings.scopes import Scope, feed_scope, named_scope
from listings.selectors import listing
from listings.serializers import ListingQuery
from posts.selectors import posts_by


@require_safe
def home(request: HttpRequest, sort: str = "") -> HttpResponse:
    scope = feed_scope(request.user)
    if scope.kind == "home" and not scope.communities.exists():
        return _listing(request, named_scope(request.user, "popular"), sort, base="/", unsubscribed=True)
    return _listing(request, scope, sort, base="/")


@require_safe
def community(request: HttpRequest, name: str, sort: str = "") -> HttpResponse:
    scope = named_scope(request.user, name)
    return _listing(request, scope, sort, base=f"/r/{scope.name}/")


@require_safe
def profile(request: HttpRequest, username: str, tab: str = "posts") -> HttpResponse:
    person = find_user(username)
    page = (posts_by if tab == "posts" else comments_by)(person, request.user, **PageQuery.parse(request.GET))
    return render(request, "listings/profile.html", {"person": person, "tab": tab, "page": page})


def _listing(request: HttpRequest, scope: Scope, sort: str, **context: object) -> HttpResponse:
    query = ListingQuery.parse({**request.GET.dict(), "sort": sort or request.GET.get("sort", "")})
    context |= {
        "scope": scope,
        "community": scope.community,
        "page": listing(request.user, scope, **query),
        "sorts": list(SORTS),
        "windows": list(WINDOWS) if query["sort"] in WINDOWED_SORTS else [],
    }
    return render(request, "listings/listing.html", {**query, **context})
