from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from core.api.problems import describe, errors_by_field
from core.error_pages import error_response
from core.pages import wants_fragment
from core.refusals import LoginRequired, Refusal


class Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class PrivateByDefault(Middleware):
    """No shared cache may keep an answer unless its view says so."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response


class RefusalPages(Middleware):
    """Shows a service's refusal as a page, so that views need not catch it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, LoginRequired) and request.method == "GET" and not wants_fragment(request):
            return redirect_to_login(request.get_full_path())
        if isinstance(error, Refusal):
            return error_response(request, error.status, error.message, headers=error.headers)
        if isinstance(error, ValidationError):
            return error_response(request, 400, describe(errors_by_field(error)))
        return None
