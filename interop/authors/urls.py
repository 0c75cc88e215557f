from django.urls import path

from interop.authors import api, views

urlpatterns = [
    path("accounts/claim/<str:secret>/", views.claim, name="claim"),
    path("v1/imported-authors/<name:username>", api.Author.as_view()),
    path("v1/imported-authors/<name:username>/link", api.ClaimLink.as_view()),
    path("v1/me/claims", api.Claims.as_view()),
]
