from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import user_tag
from accounts.selectors import actor_of, find_user
from comments.selectors import comments_by
from communities.models import ACCESS_TAG
from core.api.parsing import PageQuery
from core.caches.http_caching import tagged
from core.cursors import Page
from listings.mixed import activity, shelved, tags_of
from posts.selectors import posts_by
from votes.models import Shelf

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
