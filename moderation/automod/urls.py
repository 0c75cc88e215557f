from django.urls import path

from moderation.automod import api

AUTOMOD = "v1/communities/<name:name>/automod"

urlpatterns = [
    path(AUTOMOD, api.Automod.as_view()),
    path(f"{AUTOMOD}/dry-run", api.DryRun.as_view()),
    path(f"{AUTOMOD}/revisions", api.Revisions.as_view()),
    path(f"{AUTOMOD}/revisions/<int:revision_id>", api.Revision.as_view()),
    path(f"{AUTOMOD}/revisions/<int:revision_id>/restore", api.Restoration.as_view()),
]
