from django.urls import path

from interop.oauth import api, endpoints, views

# PRAW follows no redirect, so each answers with and without a slash.
protocol = [
    path(f"api/v1/{name}{slash}", view)
    for name, view in {
        "access_token": endpoints.access_token,
        "revoke_token": endpoints.revoke_token,
        "scopes": endpoints.scopes,
    }.items()
    for slash in ("", "/")
]

urlpatterns = [
    *protocol,
    path("api/v1/authorize", views.authorize),
    path("api/v1/authorize/", views.authorize),
    path("accounts/apps/", views.apps, name="apps"),
    path("accounts/apps/new/", views.register, name="register-app"),
    path("accounts/apps/<slug:client_id>/delete/", views.delete, name="delete-app"),
    path("accounts/apps/<slug:client_id>/revoke/", views.withdraw, name="revoke-app"),
    path("v1/apps", api.Apps.as_view()),
    path("v1/apps/<slug:client_id>", api.App.as_view()),
    path("v1/me/authorizations", api.Authorizations.as_view()),
    path("v1/me/authorizations/<slug:client_id>", api.Authorization.as_view()),
]
