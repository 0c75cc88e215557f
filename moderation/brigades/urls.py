from django.urls import path

from moderation.brigades import api

urlpatterns = [
    path("v1/communities/<name:name>/brigades", api.Incidents.as_view()),
    path("v1/communities/<name:name>/brigades/settings", api.Settings.as_view()),
    path("v1/communities/<name:name>/brigades/<int:incident_id>", api.OneIncident.as_view()),
    path("v1/communities/<name:name>/brigades/<int:incident_id>/undo", api.Undo.as_view()),
]
