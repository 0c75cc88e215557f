import segno
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import forms, services
from accounts.security import recovery, two_factor
from accounts.security.links import CONFIRMATION, RESET
from accounts.selectors import actor_of, digest_of
from core.ratelimits import client_address
from core.web.forms import ServiceForm


@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = forms.PasswordForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            services.change_password(actor=actor, **form.cleaned_data)
            auth.update_session_auth_hash(request, actor)
            messages.success(request, _("Your password has been changed."))
            return redirect("account")
    return form.respond(request, "accounts/password.html")


@sensitive_post_parameters()
def change_email(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = forms.EmailForm.for_request(request, initial={"email": actor.email})
    if form.is_valid():
        with form.catching_errors():
            recovery.change_email(actor=actor, **form.cleaned_data)
            messages.success(request, _("The settings have been saved."))
            return redirect("account")
    return form.respond(request, "accounts/email.html")


@require_POST
def resend_confirmation(request: HttpRequest) -> HttpResponse:
    recovery.ask_for_confirmation(actor=actor_of(request))
    messages.success(request, _("A link is on its way."))
    return redirect("account")


@never_cache
@sensitive_post_parameters()
def turn_on_two_factor(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    factor = two_factor.begin(actor=actor, resume=request.session.get("pairing", ""))
    request.session["pairing"], form = digest_of(factor.secret), forms.TurnOnForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            codes = two_factor.turn_on(actor=actor, **form.cleaned_data)
            auth.update_session_auth_hash(request, actor)
            return render(request, "accounts/recovery_codes.html", {"codes": codes})
    link = two_factor.app_link(factor)
    picture = segno.make(link).svg_data_uri(light="white")
    return form.respond(request, "accounts/turn_on.html", secret=factor.secret, link=link, picture=picture)


@never_cache
@sensitive_post_parameters()
def manage_two_factor(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if not (factor := two_factor.factor_of(actor)):
        return redirect("turn-on-two-factor")
    form = forms.BothFactorsForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            if "off" not in request.POST:
                codes = two_factor.renew_recovery_codes(actor=actor, **form.cleaned_data)
                return render(request, "accounts/recovery_codes.html", {"codes": codes})
            two_factor.turn_off(actor=actor, **form.cleaned_data)
            messages.success(request, _("Two-factor authentication is off."))
            return redirect("account")
    return form.respond(request, "accounts/two_factor.html", factor=factor)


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
