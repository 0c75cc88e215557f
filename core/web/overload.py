"""nginx bounds the queue's length. When requests are slow that is not enough, so this bounds its age."""

import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from core.web.error_pages import outage_response
from core.web.middleware import Middleware

LONGEST_WAIT = 7  # seconds


class RefusesLateRequests(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        if time.time() > queued_at(request) + LONGEST_WAIT:
            return outage_response(request, TimeoutError("it waited too long for a worker"))
        return self.get_response(request)


def queued_at(request: HttpRequest) -> float:
    return float((settings.BEHIND_NGINX and request.META.get("HTTP_X_REQUEST_START")) or time.time())
