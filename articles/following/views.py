from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.buttons import shared_button
from accounts.selectors import actor_of, find_user
from articles.following.feed import feed
from articles.following.selectors import follows_of
from articles.following.services import set_following
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from core.web.jinja import macros
from core.web.pages import redirect_back, wants_fragment


@require_safe
def articles(request: HttpRequest) -> HttpResponse:
    page = feed(actor_of(request), **PageQuery.parse(request.GET))
    return render(request, "articles/following.html", {"page": page, "tab": "articles"})


@require_safe
def writers(request: HttpRequest) -> HttpResponse:
    page = NEWEST.page(follows_of(actor_of(request)), **PageQuery.parse(request.GET))
    return render(request, "articles/following.html", {"page": page, "tab": "writers"})


@shared_button
def follow(request: HttpRequest, username: str, following: bool) -> HttpResponse:
    set_following(actor=actor_of(request), username=username, following=following)
    writer = find_user(username)
    if wants_fragment(request):
        return HttpResponse(macros("articles/_macros.html").follow_button(writer.username, following))
    return redirect_back(request, default=writer.get_absolute_url())
