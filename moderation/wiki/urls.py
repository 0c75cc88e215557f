from django.urls import include, path

from moderation.wiki import api, views

# `names.ADDRESSES` keeps pages from being called by these words.
pages = [
    path("", views.front, name="wiki"),
    path("pages/", views.pages, name="wiki-pages"),
    path("pages", views.pages),
    path("revisions/", views.history, name="wiki-history"),
    path("revisions", views.history),
    path("revisions/<path:page>", views.history, name="wiki-page-history"),
    path("edit/", views.create, name="wiki-create"),
    path("edit/<path:page>", views.edit, name="wiki-edit"),
    path("settings/<path:page>", views.arrange, name="wiki-settings"),
    path("<path:page>", views.read, name="wiki-page"),
]

in_v1 = [
    path("pages", api.Pages.as_view()),
    path("pages/<path:page>", api.Page.as_view()),
    path("revisions", api.Revisions.as_view()),
    path("reverts", api.Reverts.as_view()),
]

urlpatterns = [
    path("r/<name:name>/wiki/", include(pages)),
    path("r/<name:name>/about/wiki/preview/<path:page>", views.preview, name="wiki-preview"),
    path(
        "r/<name:name>/about/wiki/revert/<int:revision_id>/<path:page>",
        views.revert,
        name="wiki-revert",
    ),
    path("v1/communities/<name:name>/wiki/", include(in_v1)),
]
