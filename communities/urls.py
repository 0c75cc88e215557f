from django.urls import path

from communities import api, views
from communities.flair import api as flair_api
from communities.flair import views as flair_views

urlpatterns = [
    path("communities/", views.directory, name="directory"),
    path("communities/create/", views.create, name="create-community"),
    path("r/<name:name>/about/edit/", views.edit, name="edit-community"),
    path("r/<name:name>/subscribe/", views.subscribe, name="subscribe"),
    path("r/<name:name>/unsubscribe/", views.unsubscribe, name="unsubscribe"),
    path("r/<name:name>/mute/", views.mute, {"muted": True}, name="mute"),
    path("r/<name:name>/unmute/", views.mute, {"muted": False}, name="unmute"),
    path("r/<name:name>/flair/", flair_views.choose, name="user-flair"),
    path("r/<name:name>/about/flair/", flair_views.manage, name="manage-flair"),
    path("r/<name:name>/about/flair/<uuid:flair_id>/", flair_views.manage, name="edit-flair"),
    path("r/<name:name>/about/flair/<uuid:flair_id>/delete/", flair_views.delete, name="delete-flair"),
    path("accounts/settings/filters/", views.filters, name="filters"),
    path("v1/me/mutes", api.MyMutes.as_view()),
    path("v1/communities/<name:name>/mute", api.Mute.as_view()),
    path("v1/communities/<name:name>/flair", flair_api.Templates.as_view()),
    path("v1/communities/<name:name>/flair/<uuid:flair_id>", flair_api.Template.as_view()),
    path("v1/communities/<name:name>/user-flair/<name:username>", flair_api.UserFlair.as_view()),
    path("v1/communities", api.Communities.as_view()),
    path("v1/communities/<name:name>", api.Community.as_view()),
    path("v1/communities/<name:name>/subscription", api.Subscription.as_view()),
    path("v1/communities/<name:name>/moderators", api.Moderators.as_view()),
    path("v1/communities/<name:name>/members", api.Members.as_view()),
    path("v1/communities/<name:name>/members/<name:username>", api.Member.as_view()),
]
