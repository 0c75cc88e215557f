from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import user_tag
from accounts.selectors import find_user
from comments.models import thread_tag
from comments.selectors import comments_by
from comments.shown import ShownComment
from communities.models import ACCESS_TAG, community_tag
from communities.selectors import largest_communities
from core.api.parsing import PageQuery
from core.cursors import Page
from core.http_caching import tagged
from core.pages import render_around
from listings.rankings import SORTS, WINDOWED_SORTS, WINDOWS
from listings.scopes import Scope, feed_scope, named_scope
from listings.selectors import listing
from listings.serializers import ListingQuery
from posts.cards import HTML_CARDS
from posts.models import post_tag
from posts.selectors import posts_by
from posts.shown import ShownPost


@require_safe
def home(request: HttpRequest, sort: str = "") -> HttpResponse:
    scope = feed_scope(request.user)
    if scope.kind == "home" and not scope.community_ids:
        return _listing(request, named_scope(request.user, "popular"), sort, base="/", unsubscribed=True)
    return _listing(request, scope, sort, base="/")


@require_safe
def community(request: HttpRequest, name: str, sort: str = "") -> HttpResponse:
    scope = named_scope(request.user, name)
    return _listing(request, scope, sort, base=f"/r/{scope.name}/")


@require_safe
def profile(request: HttpRequest, username: str, tab: str = "posts") -> HttpResponse:
    person = find_user(username)
    query, tags = PageQuery.parse(request.GET), [ACCESS_TAG, user_tag(person.pk)]
    page: Page[ShownPost] | Page[ShownComment]
    if tab == "posts":
        page = posts_by(person, request.user, **query)
        tags += [post_tag(post.thing_id.pk) for post in page.items]
    else:
        page = comments_by(person, request.user, **query)
        tags += [tag(comment.post.post_id.pk) for comment in page.items for tag in (post_tag, thread_tag)]
    return tagged(
        render(request, "listings/profile.html", {"person": person, "tab": tab, "page": page}), tags
    )


def _listing(request: HttpRequest, scope: Scope, sort: str, **context: object) -> HttpResponse:
    query = ListingQuery.parse({**request.GET.dict(), "sort": sort or request.GET.get("sort", "")})
    page = listing(request.user, scope, HTML_CARDS, **query)
    context |= {
        "scope": scope,
        "community": scope.community,
        "page": page,
        "sorts": list(SORTS),
        "windows": list(WINDOWS) if query["sort"] in WINDOWED_SORTS else [],
        "largest_communities": largest_communities,
    }
    response = render_around(request, "listings/listing.html", {**query, **context}, page.items)
    about = [community_tag(scope.name)] if scope.community else []
    return tagged(response, [ACCESS_TAG, *about, *map(post_tag, page.post_ids)])
