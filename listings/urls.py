from django.urls import path, register_converter
from django.urls.converters import StringConverter

from listings import api, views
from listings.rankings import SORTS


class Sort(StringConverter):
    regex = "|".join(SORTS)


register_converter(Sort, "sort")

urlpatterns = [
    path("", views.home, name="home"),
    path("<sort:sort>/", views.home),
    path("r/<name:name>/", views.community, name="community"),
    path("r/<name:name>/<sort:sort>/", views.community),
    path("u/<name:username>/", views.profile, name="profile"),
    path("u/<name:username>/comments/", views.profile, {"tab": "comments"}, name="profile-comments"),
    path("v1/feed", api.Feed.as_view()),
    path("v1/communities/<name:name>/posts", api.CommunityPosts.as_view()),
    path("v1/users/<name:username>/posts", api.UserPosts.as_view()),
    path("v1/users/<name:username>/comments", api.UserComments.as_view()),
]
