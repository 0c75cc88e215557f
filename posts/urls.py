from django.urls import path

from posts import api, views
from posts.media import api as media_api
from posts.media import views as media_views
from posts.submission import views as submission_views

media_file = media_api.MediaFile.as_view()

urlpatterns = [
    path("media/<uuid:media_id>", media_file, name="media"),
    path("media/<uuid:media_id>/thumbnail", media_file, {"rendition": "thumbnail"}),
    path("media/<uuid:media_id>/preview", media_file, {"rendition": "preview"}),
    path("media/<uuid:media_id>/player", media_views.player, name="player"),
    path("upload/", media_views.upload_rows, name="upload"),
    path("preview/", views.preview, name="preview"),
    path("submit/", submission_views.choose_community, name="choose-community"),
    path("r/<name:name>/submit/", submission_views.submit, name="submit"),
    path("things/<t3:post_id>/poll-vote/", views.poll_vote, name="poll-vote"),
    path("things/<t3:post_id>/comment-count/", views.comment_count, name="comment-count"),
    path("things/<t3:post_id>/marks/", views.marks, name="marks"),
    path("v1/media", media_api.Uploads.as_view()),
    path("v1/media/<uuid:media_id>", media_api.Upload.as_view()),
    path("v1/preview", api.Preview.as_view()),
    path("v1/posts/<t3:post_id>", api.Post.as_view()),
    path("v1/posts/<t3:post_id>/poll-vote", api.PollVote.as_view()),
    path("v1/communities/<name:name>/duplicates", api.Duplicates.as_view()),
]
