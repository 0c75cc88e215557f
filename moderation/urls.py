from django.urls import path

from moderation import api, views

urlpatterns = [
    path("things/<thing:thing_id>/remove/", views.remove, name="remove"),
    path("things/<thing:thing_id>/restore/", views.restore, name="restore"),
    path("v1/removals/<thing:thing_id>", api.Removal.as_view()),
    path("v1/communities/<name:name>/log", api.Log.as_view()),
]
