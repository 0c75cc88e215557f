from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors import actor_of
from core.web.middleware import ContentSecurityPolicy
from interop.oauth import consents, services
from interop.oauth.forms import AppForm
from interop.oauth.redirects import destination
from interop.oauth.scopes import in_words
from interop.oauth.selectors import apps_of, authorized_by, find_own_app, granted_scopes
from interop.oauth.serializers import AskingQuery


@require_safe
def apps(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    authorized = [(app, in_words(granted_scopes(app))) for app in authorized_by(actor)]
    return render(request, "oauth/apps.html", {"apps": apps_of(actor), "authorized": authorized})


@never_cache
def register(request: HttpRequest) -> HttpResponse:
    actor, form = actor_of(request), AppForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            app, secret = services.register_app(actor=actor, **form.cleaned_data)
            return render(request, "oauth/registered.html", {"app": app, "secret": secret})
    return form.respond(request, "oauth/register.html")


def delete(request: HttpRequest, client_id: str) -> HttpResponse:
    actor = actor_of(request)
    if request.method != "POST":
        return render(request, "oauth/delete.html", {"app": find_own_app(actor, client_id)})
    services.delete_app(actor=actor, client_id=client_id)
    messages.success(request, _("The app has been deleted."))
    return redirect("apps")


@require_POST
def withdraw(request: HttpRequest, client_id: str) -> HttpResponse:
    services.withdraw_consent(actor=actor_of(request), client_id=client_id)
    messages.success(request, _("The app can no longer act for you."))
    return redirect("apps")


@never_cache
def authorize(request: HttpRequest) -> HttpResponse:
    query = AskingQuery.parse(request.GET)
    del query["response_type"]
    asking, actor = consents.checked_asking(**query), actor_of(request)
    if request.method == "POST":
        is_allowed = "allow" in request.POST
        address = consents.allow(actor=actor, asking=asking) if is_allowed else consents.decline(asking)
        # Django's redirects refuse the scheme of an installed app.
        return HttpResponse(status=302, headers={"Location": address})
    context = {
        "asking": asking,
        "powers": in_words(asking.scopes),
        "host": destination(asking.app.redirect_uri),
    }
    response = render(request, "oauth/authorize.html", context)
    # Browsers hold every redirect after a form to `form-action`, the app's own further ones too.
    response["Content-Security-Policy"] = ContentSecurityPolicy.FORMS_MAY_LEAVE
    return response
