"""Errors, in the form that the caller can read: a problem document, a line of text or a page."""

import logging
import sys
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from core.api.problems import problem
from core.logs import request_id
from core.outages import apology, is_outage
from core.refusals import Unavailable
from core.web.pages import READS, wants_fragment

logger = logging.getLogger(__name__)

OUTAGE = "upthread.outage"  # in `request.META`, once the request has met one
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
    if status == 500 or OUTAGE in request.META:
        context |= {"request_id": request_id.get(), "again": _fields_to_send_again(request)}
        page = render_to_string("error.html", {**context, "request": request, "user": AnonymousUser()})
    else:
        page = render_to_string("error.html", context, request)
    return HttpResponse(page, status=status, headers=headers)


def outage_response(request: HttpRequest, error: BaseException) -> HttpResponse:
    refusal = note_outage(request, error)
    return error_response(request, refusal.status, refusal.message, headers=refusal.headers)


def note_outage(request: HttpRequest, error: BaseException) -> Unavailable:
    logger.warning("A request met an outage: %r", error)
    request.META[OUTAGE] = True
    return apology(error, is_write=request.method not in READS)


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
    if (error := sys.exception()) and is_outage(error):  # outside a view, as when a session is saved
        return outage_response(request, error)
    return error_response(request, 500, _("Something went wrong on our side. Try again in a moment."))


def _typed_text(request: HttpRequest) -> list[str]:
    return [text for name, text in dict(_fields(request)).items() if text and name.endswith(TYPED_FIELDS)]


def _fields_to_send_again(request: HttpRequest) -> list[tuple[str, str]]:
    """None of a form that cannot be repeated whole. With the same CSRF token, a repeat acts once."""
    fields = _fields(request)
    return [] if not fields or request.FILES or any("password" in name for name, _ in fields) else fields


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    try:
        return [
            (name, text) for name, texts in request.POST.lists() for text in texts if isinstance(text, str)
        ]
    except Exception:  # reading the body may be the very thing that failed
        return []
