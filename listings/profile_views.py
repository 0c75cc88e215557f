from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import user_tag
from accounts.selectors import actor_of, find_user
from comments.models import thread_tag
from comments.selectors import comments_by
from comments.shown import ShownComment
from communities.models import ACCESS_TAG
from core.api.parsing import PageQuery
from core.cursors import Page
from core.http_caching import tagged
from listings.mixed import activity, shelved
from posts.models import post_tag
from posts.selectors import posts_by
from votes.models import Shelf

TABS: dict[str, Callable[..., Page[Any]]] = {"overview": activity, "posts": posts_by, "comments": comments_by}


@require_safe
def profile(request: HttpRequest, username: str, tab: str = "overview") -> HttpResponse:
    person = find_user(username)
    page, tags = (
        TABS[tab](person, request.user, **PageQuery.parse(request.GET)),
        [ACCESS_TAG, user_tag(person.pk)],
    )
    for item in page.items:
        if isinstance(item, ShownComment):
            tags += post_tag(item.post.post_id.pk), thread_tag(item.post.post_id.pk)
        else:
            tags.append(post_tag(item.thing_id.pk))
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
