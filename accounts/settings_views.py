"""The pages on which people look after their own accounts."""

import segno
from django.contrib import auth, messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts import forms, recovery, serializers, services, two_factor
from accounts.deletion import delete_account
from accounts.export import export_account
from accounts.selectors import actor_of, digest_of, tokens_of
from core.web.pages import redirect_back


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


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form, secret = forms.TokenForm.for_request(request), None
    if form.is_valid():
        with form.catching_errors():
            secret = services.issue_token(actor=actor, **form.cleaned_data)[1]
            form = forms.TokenForm()
    return form.respond(request, "accounts/tokens.html", tokens=tokens_of(actor), secret=secret)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    services.revoke_token(actor=actor_of(request), token_id=token_id)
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
