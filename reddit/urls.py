from django.contrib import admin
from django.urls import include, path

from communities.admin_site import moderator_site
from core.api import docs

# Django tries them in turn, so the busiest apps come early.
urlpatterns = [
    path("", include("ops.urls")),
    path("", include("comments.urls")),
    path("", include("listings.urls")),
    path("", include("posts.urls")),
    path("", include("articles.urls")),
    path("", include("communities.urls")),
    path("", include("search.urls")),
    path("", include("accounts.urls")),
    path("", include("inbox.urls")),
    path("", include("awards.urls")),
    path("", include("moderation.urls")),
    path("", include("moderation.automod.urls")),
    path("", include("moderation.screening.urls")),
    path("", include("moderation.brigades.urls")),
    path("", include("moderation.wiki.urls")),
    path("", include("interop.oauth.urls")),
    path("", include("interop.setup.urls")),
    path("", include("interop.authors.urls")),
    path("", include("interop.archives.urls")),
    path("v1/schema", docs.schema, name="api-schema"),
    path("v1/docs", docs.docs, name="api-docs"),
    path("mod/", moderator_site.urls),
    path("admin/", admin.site.urls),
]

handler400 = "core.web.error_pages.bad_request"
handler403 = "core.web.error_pages.forbidden"
handler404 = "core.web.error_pages.not_found"
handler500 = "core.web.error_pages.server_error"
