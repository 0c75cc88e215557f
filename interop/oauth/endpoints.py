"""The addresses that an app calls. They answer in OAuth's form, with Reddit's statuses."""

from base64 import b64decode
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from core.ratelimits import client_address, throttle
from core.refusals import LoginRequired, RateLimited
from interop.oauth import tokens
from interop.oauth.models import App
from interop.oauth.scopes import EVERYTHING, SCOPES, parse_scopes
from interop.oauth.selectors import authenticated_app
from interop.oauth.tokens import GrantRefused

INSTALLED_CLIENT = "https://oauth.reddit.com/grants/installed_client"  # a name, the same on any host


def for_apps(view: Callable[[HttpRequest, App], dict[str, Any]]) -> Callable[[HttpRequest], HttpResponse]:
    @csrf_exempt
    @never_cache
    @require_POST
    @sensitive_post_parameters()
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            app = authenticated_app(*_basic_credentials(request))
            throttle("oauth", f"{app.pk} {client_address(request)}")
            return JsonResponse(view(request, app))
        except GrantRefused as refusal:
            return _error(refusal.status, refusal.error, refusal.message)
        except LoginRequired as refusal:
            return _error(401, "invalid_client", refusal.message, {"WWW-Authenticate": 'Basic realm="apps"'})
        except RateLimited as refusal:
            return _error(429, "slow_down", refusal.message, refusal.headers)

    return answer


@for_apps
def access_token(request: HttpRequest, app: App) -> dict[str, Any]:
    match _field(request, "grant_type").strip().lower():
        case "password":
            issued = tokens.for_password(
                app,
                username=_field(request, "username"),
                password=_field(request, "password"),
                code=request.POST.get("otp", ""),
                scopes=_scopes(request),
                address=client_address(request),
            )
        case "client_credentials":
            issued = tokens.for_client(app, scopes=_scopes(request))
        case "authorization_code":
            code, redirect_uri = _field(request, "code"), _field(request, "redirect_uri")
            issued = tokens.for_code(app, code=code, redirect_uri=redirect_uri)
        case "refresh_token":
            issued = tokens.for_refresh_token(app, refresh_token=_field(request, "refresh_token"))
        case grant_type if grant_type == INSTALLED_CLIENT:
            issued = tokens.for_device(app, scopes=_scopes(request))
        case _other:
            raise GrantRefused("unsupported_grant_type", _("This site does not offer that grant_type."))
    return {
        "access_token": issued.access_token,
        "token_type": "bearer",
        "expires_in": int(tokens.LIFETIME.total_seconds()),
        "scope": " ".join(issued.scopes),
    } | ({"refresh_token": issued.refresh_token} if issued.refresh_token else {})


@for_apps
def revoke_token(request: HttpRequest, app: App) -> dict[str, Any]:
    tokens.revoke(app, token=_field(request, "token"))
    return {}


@require_safe
def scopes(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        {name: {"id": name, "name": name, "description": words} for name, words in SCOPES.items()}
    )


def _basic_credentials(request: HttpRequest) -> tuple[str, str]:
    scheme, _space, encoded = request.headers.get("Authorization", "").strip().partition(" ")
    try:
        pair = b64decode(encoded).decode("latin-1") if scheme.lower() == "basic" else ""
    except ValueError:
        pair = ""
    client_id, _colon, secret = pair.partition(":")
    return client_id, secret


def _field(request: HttpRequest, name: str) -> str:
    if value := request.POST.get(name):
        return value
    raise GrantRefused("invalid_request", _("The form has no {field}.").format(field=name), status=400)


def _scopes(request: HttpRequest) -> list[str]:
    try:
        return parse_scopes(request.POST.get("scope", "").strip() or EVERYTHING)
    except ValidationError as error:
        raise GrantRefused("invalid_scope", error.messages[0]) from error


def _error(status: int, error: str, message: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"error": error, "error_description": message}, status=status, headers=headers)
