"""Errors, in the form that the caller can read: a problem document, a line of text or a page."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from core.api.problems import problem
from core.pages import wants_fragment

TYPED_FIELDS = ("title", "url", "body", "description", "reason", "config", "subject", "message", "text")


def error_response(
    request: HttpRequest,
    status: int,
    message: str,
    *,
    headers: dict[str, str] | None = None,
    facts: dict[str, Any] | None = None,
) -> HttpResponse:
    if request.path.startswith("/v1/"):
        return problem(status, message, headers=headers)
    if wants_fragment(request):
        return HttpResponse(message, "text/plain; charset=utf-8", status, headers=headers)
    context = {
        "status": status,
        "message": message,
        "facts": facts or {},
        "typed": _typed_text(request),
    }
    # A server error may be the database, so its page does not look the reader up.
    if status == 500:
        page = render_to_string("error.html", {**context, "request": request, "user": AnonymousUser()})
    else:
        page = render_to_string("error.html", context, request)
    return HttpResponse(page, status=status, headers=headers)


def too_much_text() -> str:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
    return _("That is too much text: a request can hold {most:g} MB.").format(most=limit)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "This site is not served under that host name. Add it to UPTHREAD_ALLOWED_HOSTS."
        return HttpResponse(message, "text/plain", 400)
    if isinstance(exception, RequestDataTooBig):
        return error_response(request, 413, too_much_text())
    return error_response(request, 400, _("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, _("You are not allowed to do that."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(
        request, 403, _("That form has expired, or cookies are off. Reload it and try again.")
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return error_response(request, 500, _("Something went wrong on our side. Try again in a moment."))


def _typed_text(request: HttpRequest) -> list[str]:
    try:
        return [
            text
            for name, text in request.POST.dict().items()
            if isinstance(text, str) and text and name.endswith(TYPED_FIELDS)
        ]
    except Exception:  # reading the body may be the very thing that failed
        return []
