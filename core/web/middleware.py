from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from isal import igzip

from core.api.problems import describe, errors_by_field
from core.outages import is_outage
from core.refusals import LoginRequired, Refusal
from core.web.error_pages import error_response, outage_response
from core.web.pages import wants_fragment

WORTH_COMPRESSING = 1400  # bytes; anything less fits in one packet


class Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class ContentSecurityPolicy(Middleware):
    """No inline script or style, and nothing from another host. The icons are `data:` images."""

    FORMS_MAY_LEAVE = (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
    POLICY = f"{FORMS_MAY_LEAVE}; form-action 'self'"

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", self.POLICY)
        return response


class Compression(Middleware):
    """Gzip by ISA-L, which takes an eighth of the time that nginx's zlib does on a large thread."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.streaming or response.status_code == 206 or len(response.content) < WORTH_COMPRESSING:
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            response.content = igzip.compress(response.content, compresslevel=1, mtime=0)
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(response.content)
        return response


class RefusalPages(Middleware):
    """Shows a service's refusal as a page, so that views need not catch it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, LoginRequired) and request.method == "GET" and not wants_fragment(request):
            return redirect_to_login(request.get_full_path())
        if isinstance(error, Refusal):
            facts = error.facts | {"code": error.code}
            return error_response(request, error.status, error.message, headers=error.headers, facts=facts)
        if isinstance(error, ValidationError):
            # A script shows the words beside the control that they are about.
            words = " ".join(error.messages) if wants_fragment(request) else describe(errors_by_field(error))
            return error_response(request, 400, words)
        return outage_response(request, error) if is_outage(error) else None
