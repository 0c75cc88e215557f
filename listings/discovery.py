"""What crawlers and browsers ask a site about itself."""

from collections.abc import Iterable
from datetime import datetime

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from accounts.models import SITE_TAG
from accounts.site import current_site
from communities.models import ACCESS_TAG, community_tag
from communities.selectors import BY_SIZE, find_community, readable_communities
from core.caches.http_caching import tagged
from core.cursors import NEWEST
from core.hooks import hooks
from core.web.pages import absolute
from posts.content import Status
from posts.models import Post, sitemap_tag

MOST_COMMUNITIES = 50_000  # the protocol's limit
MOST_POSTS = 5000
NOT_FOR_CRAWLERS = (
    *("/accounts/", "/admin/", "/mod/", "/things/", "/submit/", "/r/*/submit/", "/v1/"),
    *("/inbox/", "/message/", "/search/", "/drafts/", "/following/"),
)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in NOT_FOR_CRAWLERS)]
    return HttpResponse("\n".join([*lines, f"Sitemap: {absolute(request, '/sitemap.xml')}\n"]), "text/plain")


@require_safe
def sitemap_index(request: HttpRequest) -> HttpResponse:
    names = BY_SIZE.after(readable_communities(AnonymousUser()), None).values_list("name", flat=True)
    pages = ((f"/r/{name}/sitemap.xml", None) for name in names[:MOST_COMMUNITIES])
    return tagged(_sitemap(request, "sitemapindex", "sitemap", pages), [ACCESS_TAG])


@require_safe
def sitemap(request: HttpRequest, name: str) -> HttpResponse:
    community = find_community(AnonymousUser(), name)
    posts = NEWEST.after(Post.objects.filter(community=community, status=Status.VISIBLE), None)
    pages: list[tuple[str, datetime | None]] = [(community.get_absolute_url(), None)]
    for post in posts.only("title", "status", "created_at", "edited_at")[:MOST_POSTS]:
        post.community_name = community.name
        pages.append((post.get_absolute_url(), post.edited_at or post.created_at))
    pages += [page for pages_in in hooks("SITEMAP_PAGES") for page in pages_in(community)]
    tags = [community_tag(community.name), sitemap_tag(community.name)]
    return tagged(_sitemap(request, "urlset", "url", pages), tags)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    site = current_site()
    icons = [{"src": static(f"icon-{n}.png"), "sizes": f"{n}x{n}", "type": "image/png"} for n in (192, 512)]
    facts = {"name": site.name, "description": site.description, "start_url": "/", "display": "minimal-ui"}
    looks = {"icons": icons, "theme_color": "#0b6e69", "background_color": "#f5f4f0"}
    return tagged(JsonResponse(facts | looks, content_type="application/manifest+json"), [SITE_TAG])


def _sitemap(
    request: HttpRequest, root: str, tag: str, pages: Iterable[tuple[str, datetime | None]]
) -> HttpResponse:
    context = {"root": root, "tag": tag, "pages": pages, "origin": absolute(request, "")}
    return HttpResponse(render_to_string("listings/sitemap.xml", context), "application/xml")
