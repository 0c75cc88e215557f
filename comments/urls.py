from django.urls import path

from comments import api, thing_views, views
from votes.models import Shelf

THREAD = "r/<name:name>/comments/<base36:post_id>/"
SAVED: dict[str, object] = {"shelf": Shelf.SAVED}

urlpatterns = [
    path(THREAD, views.thread),
    path(f"{THREAD}<str:slug>/", views.thread, name="thread"),
    path(f"{THREAD}<str:slug>/<base36:comment_id>/", views.thread),
    path("things/<thing:thing_id>/", thing_views.show, name="thing"),
    path("things/<thing:thing_id>/reply/", views.reply, name="reply"),
    path("things/<thing:thing_id>/vote/", thing_views.vote, name="vote"),
    path("things/<thing:thing_id>/edit/", thing_views.edit, name="edit"),
    path("things/<thing:thing_id>/delete/", thing_views.delete, name="delete"),
    path("things/<thing:thing_id>/save/", thing_views.bookmark, SAVED | {"marked": True}, name="save"),
    path("things/<thing:thing_id>/unsave/", thing_views.bookmark, SAVED | {"marked": False}, name="unsave"),
    path("things/<t3:post_id>/hide/", thing_views.hide, {"marked": True}, name="hide"),
    path("things/<t3:post_id>/unhide/", thing_views.hide, {"marked": False}, name="unhide"),
    path("v1/posts/<t3:post_id>/comments", api.Thread.as_view()),
    path("v1/comments/<t1:comment_id>", api.Comment.as_view()),
    path("v1/votes/<thing:thing_id>", api.Vote.as_view()),
    path("v1/saves/<thing:thing_id>", api.Save.as_view()),
    path("v1/hides/<t3:post_id>", api.Hide.as_view()),
]
