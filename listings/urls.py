from django.urls import path, register_converter
from django.urls.converters import StringConverter

from comments.urls import THREAD
from listings import api, discovery, feeds, views
from listings.ordering.rankings import SORTS
from votes.models import Shelf


class Sort(StringConverter):
    regex = "|".join(SORTS)


register_converter(Sort, "sort")

urlpatterns = [
    path("", views.home, name="home"),
    path("<sort:sort>/", views.home),
    path("r/<name:name>/", views.community, name="community"),
    path("r/<name:name>/<sort:sort>/", views.community),
    path("u/<name:username>/", views.profile, name="profile"),
    path("u/<name:username>/posts/", views.profile, {"tab": "posts"}, name="profile-posts"),
    path("u/<name:username>/comments/", views.profile, {"tab": "comments"}, name="profile-comments"),
    path("v1/feed", api.Feed.as_view()),
    path("v1/communities/<name:name>/posts", api.CommunityPosts.as_view()),
    path("v1/users/<name:username>/posts", api.UserPosts.as_view()),
    path("v1/users/<name:username>/comments", api.UserComments.as_view()),
    path("v1/users/<name:username>/activity", api.UserActivity.as_view()),
    path("v1/saves", api.Bookmarks.as_view(), {"shelf": Shelf.SAVED}),
    path("v1/hides", api.Bookmarks.as_view(), {"shelf": Shelf.HIDDEN}),
    path("saved/", views.bookmarks, {"shelf": Shelf.SAVED}, name="saved"),
    path("hidden/", views.bookmarks, {"shelf": Shelf.HIDDEN}, name="hidden"),
    path(".rss", feeds.community),
    path("r/<name:name>/.rss", feeds.community),
    path("r/<name:name>/<sort:sort>/.rss", feeds.community),
    path("u/<name:username>/.rss", feeds.user),
    path(f"{THREAD}.rss", feeds.thread),
    path(f"{THREAD}<str:slug>/.rss", feeds.thread),
    path("robots.txt", discovery.robots),
    path("sitemap.xml", discovery.sitemap_index),
    path("r/<name:name>/sitemap.xml", discovery.sitemap),
    path("manifest.webmanifest", discovery.manifest, name="manifest"),
]
