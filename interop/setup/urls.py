from django.urls import path

from interop.setup import api

urlpatterns = [path("v1/communities/<name:name>/from-reddit", api.FromReddit.as_view())]
