from django.urls import path

from search import api, views

urlpatterns = [
    path("search/", views.search, name="search"),
    path("search/suggestions/", views.suggestions, name="suggestions"),
    path("v1/search", api.Search.as_view()),
    path("v1/search/suggestions", api.Completion.as_view()),
]
