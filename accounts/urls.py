from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import api, views

urlpatterns = [
    path("accounts/login/", views.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/signup/", views.sign_up, name="signup"),
    path("accounts/setup/<slug:secret>/", views.set_up, name="setup"),
    path("accounts/password/change/", views.change_password, name="change-password"),
    path("accounts/tokens/", views.tokens, name="tokens"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("v1/accounts", api.Accounts.as_view()),
    path("v1/tokens", api.Tokens.as_view()),
    path("v1/me", api.Me.as_view()),
    path("v1/me/password", api.MyPassword.as_view()),
    path("v1/me/tokens", api.MyTokens.as_view()),
    path("v1/me/tokens/<int:token_id>", api.MyToken.as_view()),
    path("v1/users/<name:username>", api.Profile.as_view()),
]
