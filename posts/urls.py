from django.urls import path

from posts import api, media_views, submit_views, views

media_file = media_views.MediaFile.as_view()

urlpatterns = [
    path("media/<uuid:media_id>", media_file, name="media"),
    path("media/<uuid:media_id>/thumbnail", media_file, {"rendition": "thumbnail"}),
    path("media/<uuid:media_id>/preview", media_file, {"rendition": "preview"}),
    path("media/<uuid:media_id>/player", media_views.player, name="player"),
    path("upload/", media_views.upload_rows, name="upload"),
    path("preview/", views.preview, name="preview"),
    path("submit/", submit_views.choose_community, name="choose-community"),
    path("r/<name:name>/submit/", submit_views.submit, name="submit"),
    path("things/<t3:post_id>/poll-vote/", views.poll_vote, name="poll-vote"),
    path("things/<t3:post_id>/comment-count/", views.comment_count, name="comment-count"),
    path("things/<t3:post_id>/marks/", views.marks, name="marks"),
    path("v1/media", media_views.Uploads.as_view()),
    path("v1/media/<uuid:media_id>", media_views.Upload.as_view()),
    path("v1/preview", api.Preview.as_view()),
    path("v1/posts/<t3:post_id>", api.Post.as_view()),
    path("v1/posts/<t3:post_id>/poll-vote", api.PollVote.as_view()),
    path("v1/communities/<name:name>/duplicates", api.Duplicates.as_view()),
]
