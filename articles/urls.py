from django.urls import include, path

from articles import api, views
from articles.drafts import api as drafts_api
from articles.drafts import views as drafts
from articles.following import api as following_api
from articles.following import views as following
from articles.paywall import api as paywall_api
from articles.publishing import api as publishing_api
from articles.publishing import views as publishing_views

of_a_draft = [
    path("", drafts.editor, name="draft"),
    path("preview/", drafts.preview, name="draft-preview"),
    path("history/", drafts.versions, name="draft-history"),
    path("compare/", drafts.comparison, name="draft-comparison"),
    path("restore/", drafts.restore, name="draft-restore"),
    path("delete/", drafts.delete, name="draft-delete"),
    path("publish/", publishing_views.publish, name="publish"),
    path("unpublish/", publishing_views.unpublish, name="unpublish"),
]

# Nothing but the pages themselves is under /articles/, so that a CDN can send all of that to a bucket.
urlpatterns = [
    path("v1/drafts/<int:draft_id>", drafts_api.Draft.as_view(), name="v1-draft"),
    path("articles/<base36:post_id>/<str:slug>/", views.page, name="article"),
    path("articles/<base36:post_id>/", views.page),
    path("things/<t3:post_id>/controls/", views.controls, name="article-controls"),
    path("things/<t3:post_id>/rest/", views.rest, name="article-rest"),
    path("things/<t3:post_id>/claps/", views.claps, name="article-claps"),
    path("things/<t3:post_id>/draft/", drafts.of_article, name="article-draft"),
    path("drafts/", drafts.drafts, name="drafts"),
    path("drafts/<int:draft_id>/", include(of_a_draft)),
    path("following/", following.articles, name="following"),
    path("following/writers/", following.writers, name="followed-writers"),
    path("u/<name:username>/articles/", views.by_writer, name="profile-articles"),
    path("u/<name:username>/articles/.rss", views.writers_feed, name="writers-feed"),
    path("u/<name:username>/follow/", following.follow, {"following": True}, name="follow"),
    path("u/<name:username>/unfollow/", following.follow, {"following": False}, name="unfollow"),
    path("v1/drafts", drafts_api.Drafts.as_view(), name="v1-drafts"),
    path("v1/drafts/<int:draft_id>/versions", drafts_api.Versions.as_view()),
    path("v1/drafts/<int:draft_id>/restore", drafts_api.Restoration.as_view()),
    path("v1/drafts/<int:draft_id>/preview", drafts_api.Preview.as_view()),
    path("v1/drafts/<int:draft_id>/publish", publishing_api.Publishing.as_view()),
    path("v1/articles/<t3:post_id>", api.Article.as_view()),
    path("v1/articles/<t3:post_id>/rest", paywall_api.Rest.as_view(), name="v1-rest"),
    path("v1/articles/<t3:post_id>/claps", api.Claps.as_view(), name="v1-claps"),
    path("v1/following", following_api.Feed.as_view()),
    path("v1/me/follows", following_api.MyFollows.as_view()),
    path("v1/users/<name:username>/articles", api.UserArticles.as_view()),
    path("v1/users/<name:username>/follow", following_api.Follow.as_view()),
    path("v1/users/<name:username>/membership", paywall_api.Membership.as_view()),
]
