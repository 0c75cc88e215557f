from django.urls import path

from posts import api, views

urlpatterns = [
    path("submit/", views.choose_community, name="choose-community"),
    path("r/<name:name>/submit/", views.submit, name="submit"),
    path("media/<uuid:media_id>", api.MediaFile.as_view(), name="media"),
    path("media/<uuid:media_id>/thumbnail", api.MediaFile.as_view(), {"thumbnail": True}, name="thumbnail"),
    path("v1/media", api.Uploads.as_view()),
    path("v1/posts/<t3:post_id>", api.Post.as_view()),
]
