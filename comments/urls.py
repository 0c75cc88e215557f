from django.urls import include, path

from comments import api, views
from comments.live.api import Subscribe
from comments.things import api as thing_api
from comments.things import views as thing_views
from votes.models import Shelf

THREAD = "r/<name:name>/comments/<base36:post_id>/"
SAVED: dict[str, object] = {"shelf": Shelf.SAVED}
MUTED: dict[str, object] = {"shelf": Shelf.MUTED}

thread = [
    path("<str:slug>/", views.thread, name="thread"),
    path("<str:slug>/<base36:comment_id>/", views.thread),
    path("", views.thread),
]

things = [
    path("<thing:thing_id>/vote/", thing_views.vote, name="vote"),
    path("<thing:thing_id>/reply/", views.reply, name="reply"),
    path("<thing:thing_id>/", thing_views.show, name="thing"),
    path("<thing:thing_id>/edit/", thing_views.edit, name="edit"),
    path("<thing:thing_id>/delete/", thing_views.delete, name="delete"),
    path("<thing:thing_id>/save/", thing_views.bookmark, SAVED | {"marked": True}, name="save"),
    path("<thing:thing_id>/unsave/", thing_views.bookmark, SAVED | {"marked": False}, name="unsave"),
    path("<thing:thing_id>/mute/", thing_views.bookmark, MUTED | {"marked": True}),
    path("<thing:thing_id>/unmute/", thing_views.bookmark, MUTED | {"marked": False}),
    path("<t3:post_id>/hide/", thing_views.hide, {"marked": True}, name="hide"),
    path("<t3:post_id>/unhide/", thing_views.hide, {"marked": False}, name="unhide"),
]

v1 = [
    path("votes/<thing:thing_id>", thing_api.Vote.as_view()),
    path("posts/<t3:post_id>/comments", api.Thread.as_view()),
    path("comments/<t1:comment_id>", api.Comment.as_view()),
    path("posts/<t3:post_id>/comments/subscribe", Subscribe.as_view(), name="stream"),
    path("saves/<thing:thing_id>", thing_api.Save.as_view()),
    path("mutes/<thing:thing_id>", thing_api.Mute.as_view()),
    path("hides/<t3:post_id>", thing_api.Hide.as_view()),
]

# In groups, so that a request for any other page passes three patterns and not all of them.
urlpatterns = [path(THREAD, include(thread)), path("v1/", include(v1)), path("things/", include(things))]
