from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import user_tag
from accounts.preferences import PostSort, View, names_of
from accounts.selectors import actor_of, find_user, viewer_of
from comments.selectors import comments_by
from communities.models import ACCESS_TAG, community_tag
from communities.selectors import largest_communities
from core.api.parsing import PageQuery
from core.caches.http_caching import tagged
from core.cursors import Page
from core.web.pages import render_around
from listings.mixed import activity, shelved, tags_of
from listings.ordering.rankings import WINDOWED_SORTS
from listings.scopes import Scope, feed_scope, named_scope
from listings.selectors import listing
from listings.serializers import ListingQuery
from posts.cards import HTML_CARDS
from posts.models import post_tag
from posts.selectors import posts_by
from votes.models import Shelf

SORT_NAMES = names_of(PostSort)


@require_safe
def home(request: HttpRequest, sort: str = "") -> HttpResponse:
    scope = feed_scope(viewer_of(request))
    if scope.kind == "home" and not scope.community_ids:
        return _listing(
            request, named_scope(viewer_of(request), "popular"), sort, base="/", unsubscribed=True
        )
    return _listing(request, scope, sort, base="/")


@require_safe
def community(request: HttpRequest, name: str, sort: str = "") -> HttpResponse:
    scope = named_scope(viewer_of(request), name, flair=request.GET.get("flair", ""))
    return _listing(request, scope, sort, base=f"/r/{scope.name}/")


def _listing(request: HttpRequest, scope: Scope, sort: str, **context: object) -> HttpResponse:
    given, viewer = request.GET.dict(), viewer_of(request)
    sort = sort or given.get("sort") or getattr(viewer, "post_sort", PostSort.HOT)
    query = ListingQuery.parse({**given, "sort": sort})
    page = listing(viewer, scope, HTML_CARDS, **query)
    context |= {
        "scope": scope,
        "community": scope.community,
        "page": page,
        "sorts": SORT_NAMES,
        "is_windowed": query["sort"] in WINDOWED_SORTS,
        "largest_communities": largest_communities,
        # A visitor has no cookie, so their choice travels in the address.
        "view": getattr(viewer, "view", View.COMPACT if given.get("view") == View.COMPACT else View.CARD),
    }
    response = render_around(request, "listings/listing.html", {**query, **context}, page.items)
    about = [community_tag(scope.name)] if scope.community else []
    return tagged(response, [ACCESS_TAG, *about, *map(post_tag, page.post_ids)])


TABS: dict[str, Callable[..., Page[Any]]] = {"overview": activity, "posts": posts_by, "comments": comments_by}


@require_safe
def profile(request: HttpRequest, username: str, tab: str = "overview") -> HttpResponse:
    person = find_user(username)
    page = TABS[tab](person, request.user, **PageQuery.parse(request.GET))
    tags = [ACCESS_TAG, user_tag(person.pk), *(tag for item in page.items for tag in tags_of(item))]
    return tagged(
        render(request, "listings/profile.html", {"person": person, "tab": tab, "page": page}), tags
    )


@require_safe
def bookmarks(request: HttpRequest, shelf: Shelf) -> HttpResponse:
    reader = actor_of(request)
    page = shelved(reader, shelf, **PageQuery.parse(request.GET))
    return render(
        request, "listings/profile.html", {"person": reader, "tab": shelf.name.lower(), "page": page}
    )
