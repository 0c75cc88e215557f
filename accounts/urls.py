from django.contrib.auth.views import LogoutView
from django.urls import include, path

from accounts import api, views
from accounts.security import api as security_api
from accounts.security import views as security_views

pages = [
    path("login/", views.log_in, name="login"),
    path("login/code/", views.enter_code, name="login-code"),
    # To the front page: the one that it was pressed on may need a log-in.
    path("logout/", LogoutView.as_view(redirect_field_name=""), name="logout"),
    path("signup/", views.sign_up, name="signup"),
    path("setup/<slug:secret>/", views.set_up, name="setup"),
    path("password/forgotten/", security_views.forgotten_password, name="forgotten-password"),
    path("password/reset/<slug:secret>/", security_views.reset_password, name="reset-password"),
    path("password/change/", security_views.change_password, name="change-password"),
    path("email/", security_views.change_email, name="change-email"),
    path("email/resend/", security_views.resend_confirmation, name="resend-confirmation"),
    path("email/confirm/<slug:secret>/", security_views.confirm_email, name="confirm-email"),
    path("two-factor/", security_views.manage_two_factor, name="two-factor"),
    path("two-factor/on/", security_views.turn_on_two_factor, name="turn-on-two-factor"),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", views.revoke, name="revoke-token"),
    path("settings/", views.preferences, name="settings"),
    path("settings/view/", views.switch_view, name="switch-view"),
    path("settings/account/", views.account, name="account"),
    path("export/", views.export, name="export"),
    path("delete/", views.delete, name="delete-account"),
]

mine = [
    path("password", security_api.MyPassword.as_view()),
    path("email", security_api.MyEmail.as_view()),
    path("email/confirmation", security_api.MyEmailConfirmation.as_view()),
    path("two-factor", security_api.MyTwoFactor.as_view()),
    path("two-factor/recovery-codes", security_api.MyRecoveryCodes.as_view()),
    path("tokens", api.MyTokens.as_view()),
    path("tokens/<int:token_id>", api.MyToken.as_view()),
    path("blocks", api.MyBlocks.as_view()),
    path("export", api.MyExport.as_view()),
]

urlpatterns = [
    path("accounts/", include(pages)),
    path("u/<name:username>/block/", views.block, {"blocked": True}, name="block"),
    path("u/<name:username>/unblock/", views.block, {"blocked": False}, name="unblock"),
    path("v1/site", api.Site.as_view()),
    path("v1/accounts", api.Accounts.as_view()),
    path("v1/invitations", api.Invitations.as_view()),
    path("v1/tokens", api.Tokens.as_view()),
    path("v1/password-resets", security_api.PasswordResets.as_view()),
    path("v1/me", api.Me.as_view()),
    path("v1/me/", include(mine)),
    path("v1/users/<name:username>", api.Profile.as_view()),
    path("v1/users/<name:username>/block", api.Block.as_view()),
]
