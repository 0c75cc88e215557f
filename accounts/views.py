from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import services
from accounts.forms import LoginForm, PasswordForm, SignUpForm, TokenForm
from accounts.selectors import actor_of, require_setup_link, tokens_of
from core.pages import redirect_back
from core.ratelimits import client_address


@sensitive_post_parameters()
def log_in(request: HttpRequest) -> HttpResponse:
    form = LoginForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            auth.login(
                request, services.check_credentials(**form.cleaned_data, address=client_address(request))
            )
            return redirect_back(request)
    return form.respond(request, "accounts/login.html")


@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    form = SignUpForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            auth.login(request, services.sign_up(**form.cleaned_data, address=client_address(request)))
            return redirect_back(request)
    return form.respond(request, "accounts/signup.html")


@sensitive_post_parameters()
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    require_setup_link(secret)
    form = SignUpForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            address = client_address(request)
            auth.login(
                request,
                services.create_first_administrator(secret=secret, address=address, **form.cleaned_data),
            )
            messages.success(
                request, "You are this site's administrator. Your tools are in the menu under your name."
            )
            return redirect("home")
    return form.respond(request, "accounts/setup.html")


@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = PasswordForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            services.change_password(actor=actor, **form.cleaned_data)
            auth.update_session_auth_hash(request, actor)
            messages.success(request, "Your password has been changed.")
            return redirect("home")
    return form.respond(request, "accounts/password.html")


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form, secret = TokenForm.for_request(request), None
    if form.is_valid():
        with form.catching_errors():
            _, secret = services.issue_token(actor=actor, **form.cleaned_data)
            form = TokenForm()
    return form.respond(request, "accounts/tokens.html", tokens=tokens_of(actor), secret=secret)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    services.revoke_token(actor=actor_of(request), token_id=token_id)
    messages.success(request, "The token has been revoked.")
    return redirect("tokens")
