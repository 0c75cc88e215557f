import time

from django.contrib import auth, messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts import forms, serializers, services
from accounts.deletion import delete_account
from accounts.export import export_account
from accounts.first_administrator import create_first_administrator, require_setup_link
from accounts.models import SignUpMode
from accounts.security import two_factor
from accounts.selectors import actor_of
from accounts.site import current_site, require_sign_ups
from accounts.tokens import issue_token, revoke_token, tokens_of
from accounts.viewers import find_viewer
from core.ratelimits import client_address
from core.web.jinja import query
from core.web.pages import redirect_back

HALFWAY = "awaiting_code"
TIME_FOR_A_CODE = 600  # seconds


@sensitive_post_parameters()
def log_in(request: HttpRequest) -> HttpResponse:
    form = forms.LoginForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            try:
                user = services.check_credentials(**form.cleaned_data, address=client_address(request))
            except two_factor.CodeRequired as halfway:
                request.session.cycle_key()
                request.session[HALFWAY] = halfway.user.pk, halfway.user.get_session_auth_hash(), time.time()
                return redirect(reverse("login-code") + query(request, next=redirect_back(request).url))
            auth.login(request, user)
            return redirect_back(request)
    return form.respond(request, "accounts/login.html")


@sensitive_post_parameters()
def enter_code(request: HttpRequest) -> HttpResponse:
    user_id, password_hash, since = request.session.get(HALFWAY, (0, "", 0))
    user = find_viewer(user_id) if time.time() - since < TIME_FOR_A_CODE else None
    if not user or user.get_session_auth_hash() != password_hash:
        return redirect(reverse("login") + query(request))
    form = forms.CodeForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            two_factor.require_code(user, **form.cleaned_data)
            del request.session[HALFWAY]
            auth.login(request, user)
            return redirect_back(request)
    return form.respond(request, "accounts/code.html")


@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    require_sign_ups()
    kind = forms.InvitedSignUpForm if current_site().sign_up == SignUpMode.INVITATION else forms.SignUpForm
    form = kind.for_request(request, initial={"invitation": request.GET.get("invitation")})
    if form.is_valid():
        with form.catching_errors():
            auth.login(request, services.sign_up(**form.cleaned_data, address=client_address(request)))
            return redirect_back(request)
    return form.respond(request, "accounts/signup.html")


@sensitive_post_parameters()
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    require_setup_link(secret)
    form, address = forms.SignUpForm.for_request(request), client_address(request)
    if form.is_valid():
        with form.catching_errors():
            user = create_first_administrator(secret=secret, address=address, **form.cleaned_data)
            auth.login(request, user)
            welcome = _("You are this site's administrator. Your tools are in the menu under your name.")
            messages.success(request, welcome)
            return redirect("home")
    return form.respond(request, "accounts/setup.html")


def preferences(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = forms.PreferencesForm.for_request(
        request, initial=model_to_dict(actor, forms.PreferencesForm.base_fields)
    )
    if form.is_valid():
        with form.catching_errors():
            services.set_preferences(actor=actor, **form.cleaned_data)
            messages.success(request, _("The settings have been saved."))
            return redirect("settings")
    return form.respond(request, "accounts/preferences.html")


@require_POST
def switch_view(request: HttpRequest) -> HttpResponse:
    services.set_preferences(actor=actor_of(request), **serializers.ViewChoice.parse(request.POST))
    return redirect_back(request)


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html", {"factor": two_factor.factor_of(actor_of(request))})


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form, secret = forms.TokenForm.for_request(request), None
    if form.is_valid():
        with form.catching_errors():
            secret = issue_token(actor=actor, **form.cleaned_data)[1]
            form = forms.TokenForm()
    return form.respond(request, "accounts/tokens.html", tokens=tokens_of(actor), secret=secret)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(actor=actor_of(request), token_id=token_id)
    messages.success(request, _("The token has been revoked."))
    return redirect("tokens")


@require_POST
def block(request: HttpRequest, username: str, blocked: bool) -> HttpResponse:
    services.set_blocked(actor=actor_of(request), username=username, blocked=blocked)
    return redirect_back(request)


@require_POST
def export(request: HttpRequest) -> HttpResponseBase:
    return export_account(actor=actor_of(request))


@sensitive_post_parameters()
def delete(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = forms.DeletionForm.for_request(request)
    if not two_factor.factor_of(actor):
        del form.fields["code"]
    if form.is_valid():
        with form.catching_errors():
            delete_account(actor=actor, **form.cleaned_data)
            auth.logout(request)
            messages.success(request, _("Your account has been deleted."))
            return redirect("home")
    return form.respond(request, "accounts/delete.html")
