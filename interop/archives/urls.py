"""Reddit's other addresses for what has a page here. Its usual ones are this site's own."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, include, path, reverse
from django.utils.http import int_to_base36
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from comments.urls import THREAD
from communities.models import SITE_LISTINGS
from posts.selectors import find_post


@require_safe
def to_thread(
    request: HttpRequest, post_id: int, comment_id: int | None = None, **ignored: str
) -> HttpResponse:
    address = find_post(request.user, post_id).get_absolute_url()
    address += f"{int_to_base36(comment_id)}/" if comment_id else ""
    return redirect(f"{address}?{request.GET.urlencode()}" if request.GET else address)


@require_safe
def to_page(request: HttpRequest, page_name: str, anchor: str | None, **values: str) -> HttpResponse:
    return redirect(reverse(page_name, kwargs=values, fragment=anchor))


@require_safe
def to_search(request: HttpRequest, name: str) -> HttpResponse:
    query = request.GET.copy()
    if name.lower() not in SITE_LISTINGS:
        query["community"] = name
    return redirect(reverse("search", query=query))


def leads(route: str, page_name: str, anchor: str | None = None) -> URLPattern:
    return path(route, to_page, {"page_name": page_name, "anchor": anchor})


about = [
    leads("", "community", "about"),
    leads("sidebar/", "community", "about"),
    leads("rules/", "community", "about-rules"),
    leads("moderators/", "community", "about-moderators"),
    leads("modqueue/", "mod:queue"),
    leads("reports/", "mod:queue"),
    leads("spam/", "mod:queue"),
    leads("unmoderated/", "mod:queue"),
    leads("banned/", "mod:people"),
    leads("muted/", "mod:people"),
    leads("contributors/", "mod:members"),
]

thread = [
    path("", to_thread),
    path("<str:slug>/", to_thread),
    path("<str:slug>/<base36:comment_id>/", to_thread),
]

urlpatterns = [
    path(f"{THREAD}<str:slug>/comment/<base36:comment_id>/", to_thread),
    path(f"{THREAD}/<base36:comment_id>/", to_thread),
    path("comments/<base36:post_id>/", include(thread)),
    path("user/<name:name>/comments/<base36:post_id>/", include(thread)),
    path("u/<name:name>/comments/<base36:post_id>/", include(thread)),
    path("gallery/<base36:post_id>/", to_thread),
    path("user/<name:username>/", RedirectView.as_view(pattern_name="profile")),
    leads("user/<name:username>/overview/", "profile"),
    leads("user/<name:username>/submitted/", "profile-posts"),
    leads("user/<name:username>/comments/", "profile-comments"),
    leads("r/mod/about/modqueue/", "mod:all-queue"),
    path("r/<name:name>/about/", include(about)),
    path("r/<name:name>/search/", to_search),
    leads("message/inbox/", "inbox"),
    leads("message/messages/", "conversations"),
    leads("subreddits/", "directory"),
]
