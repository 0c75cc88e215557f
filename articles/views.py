"""Reading an article. nginx or a CDN answers for a public one, so `page` is for the rest."""

import logging

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import user_tag
from accounts.selectors import actor_of, find_user, viewer_of
from articles.claps import clap, claps_on
from articles.following.selectors import follower_count, is_following
from articles.forms import ClapForm
from articles.models import MOST_CLAPS, Article
from articles.pages import storage, upkeep
from articles.pages.drawing import draw
from articles.paywall.gate import admit
from articles.paywall.members import current_membership
from articles.paywall.readers import reader_of
from articles.selectors import articles_by, find_article
from communities.models import ACCESS_TAG, community_tag
from communities.standing import standing_of
from core.api.parsing import PageQuery
from core.caches.http_caching import tagged
from core.cursors import DEFAULT_PAGE_SIZE
from core.refusals import PaymentRequired
from core.web.jinja import url
from listings.feeds import feed_response
from posts.models import Post, post_tag
from posts.shown import ShownPost, show_post

logger = logging.getLogger(__name__)


@require_safe
def page(request: HttpRequest, post_id: int, slug: str = "") -> HttpResponse:
    post, shown = _found(request, post_id)
    if request.path != (address := shown.reading_address):
        return redirect(address)
    try:
        if upkeep.is_public(post) and (stored := storage.read(address) or upkeep.refresh(post_id)):
            return tagged(HttpResponse(stored), _tags(post))
    except Exception:  # each kind of storage has its own, and none is a reason to turn a reader away
        logger.exception("The page %s could not be read or stored", address)
    return HttpResponse(draw(Article.objects.get(pk=post_id), shown))


@require_safe
def rest(request: HttpRequest, post_id: int) -> HttpResponse:
    """The whole page, for a reader without JavaScript."""
    shown, reader = _found(request, post_id)[1], reader_of(request)
    try:
        admission = admit(reader, post_id)
    except PaymentRequired as refusal:
        page = draw(Article.objects.get(pk=post_id), shown, refusal=refusal.message, viewer=reader.viewer)
        response = HttpResponse(page, status=refusal.status)
    else:
        response = HttpResponse(draw(admission.article, shown, is_unlocked=True, notice=admission.notice))
    response["X-Robots-Tag"] = "noindex, noarchive"
    reader.remembered_by(response)
    return response


@require_safe
def controls(request: HttpRequest, post_id: int) -> HttpResponse:
    """What the stored page cannot hold, since it is the reader's own or changes by the minute."""
    (post, shown), viewer = _found(request, post_id), viewer_of(request)
    context = {"post": shown, "claps": claps_on(post, viewer), "most_claps": MOST_CLAPS}
    context["is_followed"] = is_following(viewer, post.author_id or 0)
    return tagged(render(request, "articles/_controls.html", context), _tags(post))


def claps(request: HttpRequest, post_id: int) -> HttpResponse:
    """Clapping without JavaScript."""
    actor, (post, shown) = actor_of(request), _found(request, post_id)
    given = claps_on(post, actor)
    form = ClapForm.for_request(request, initial={"claps": given.yours or 1})
    if form.is_valid():
        with form.catching_errors():
            clap(actor=actor, post_id=post_id, **form.cleaned_data)
            return redirect(shown.permalink)
    return form.respond(request, "articles/claps.html", item=shown, claps=given, most_claps=MOST_CLAPS)


@require_safe
def by_writer(request: HttpRequest, username: str) -> HttpResponse:
    person = find_user(username)
    found = articles_by(person, request.user, **PageQuery.parse(request.GET))
    response = render(request, "listings/profile.html", {"person": person, "tab": "articles", "page": found})
    return tagged(response, [ACCESS_TAG, user_tag(person.pk), *(str(item.thing_id) for item in found.items)])


@require_safe
def writers_feed(request: HttpRequest, username: str) -> HttpResponse:
    person = find_user(username)
    items = articles_by(person, AnonymousUser(), after=None, limit=DEFAULT_PAGE_SIZE).items
    title, address = f"u/{person.display_name}", url("profile-articles", person.username)
    return feed_response(request, title, address, person.about, items, [user_tag(person.pk)])


def template_context(request: HttpRequest) -> dict[str, object]:
    # The functions, since only a profile and the settings call them.
    return {
        "follower_count": follower_count,
        "is_following": is_following,
        "current_membership": current_membership,
    }


def _found(request: HttpRequest, post_id: int) -> tuple[Post, ShownPost]:
    post = find_article(viewer := viewer_of(request), post_id)
    return post, show_post(post, standing_of(viewer))


def _tags(post: Post) -> list[str]:
    return [post_tag(post.pk), community_tag(post.community_name)]
