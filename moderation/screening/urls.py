from django.urls import path

from moderation.screening import api

urlpatterns = [path("v1/communities/<name:name>/screening", api.Screening.as_view())]
