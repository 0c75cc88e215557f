from django.urls import path

from communities import api, views

urlpatterns = [
    path("communities/", views.directory, name="directory"),
    path("communities/create/", views.create, name="create-community"),
    path("r/<name:name>/about/edit/", views.edit, name="edit-community"),
    path("r/<name:name>/about/members/", views.members, name="members"),
    path("r/<name:name>/about/members/<name:username>/remove/", views.unapprove, name="unapprove"),
    path("r/<name:name>/subscribe/", views.subscribe, name="subscribe"),
    path("r/<name:name>/unsubscribe/", views.unsubscribe, name="unsubscribe"),
    path("v1/communities", api.Communities.as_view()),
    path("v1/communities/<name:name>", api.Community.as_view()),
    path("v1/communities/<name:name>/subscription", api.Subscription.as_view()),
    path("v1/communities/<name:name>/moderators", api.Moderators.as_view()),
    path("v1/communities/<name:name>/members", api.Members.as_view()),
    path("v1/communities/<name:name>/members/<name:username>", api.Member.as_view()),
]
