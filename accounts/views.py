"""Getting in: logging in, signing up, and the links that come by mail."""

import time

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from accounts import forms, recovery, services, two_factor
from accounts.links import CONFIRMATION, RESET
from accounts.models import SignUpMode
from accounts.selectors import require_setup_link
from accounts.site import current_site, require_sign_ups
from accounts.viewers import find_viewer
from core.ratelimits import client_address
from core.web.forms import ServiceForm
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
            user = services.create_first_administrator(secret=secret, address=address, **form.cleaned_data)
            auth.login(request, user)
            welcome = _("You are this site's administrator. Your tools are in the menu under your name.")
            messages.success(request, welcome)
            return redirect("home")
    return form.respond(request, "accounts/setup.html")


def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = forms.ForgottenPasswordForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            recovery.ask_for_reset(**form.cleaned_data, address=client_address(request))
            messages.success(request, _("If that account has an email address, a link is on its way."))
            return redirect("login")
    return form.respond(request, "accounts/forgotten.html")


@sensitive_post_parameters()
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    person, form = RESET.owner_of(secret), forms.ResetForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            recovery.reset_password(secret=secret, address=client_address(request), **form.cleaned_data)
            messages.success(request, _("Your password has been changed. Log in with the new one."))
            return redirect("login")
    return form.respond(request, "accounts/reset.html", person=person)


def confirm_email(request: HttpRequest, secret: str) -> HttpResponse:
    """It takes a click, because mail scanners open links."""
    person, form = CONFIRMATION.owner_of(secret), ServiceForm.for_request(request)
    if form.is_valid():
        recovery.confirm_email(secret=secret)
        messages.success(request, _("Your address is confirmed."))
        return redirect("home")
    return form.respond(request, "accounts/confirm.html", person=person)
