"""Middleware for reads: a replica answers if one can, then the primary, then a visitor's spare page."""

import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from core import replicas, spare_pages
from core.breakers import breaker
from core.error_pages import met_outage
from core.http_caching import is_from_visitor
from core.middleware import Middleware

READS = {"GET", "HEAD"}


class SparePages(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.time()
        response = self.get_response(request)
        # Only a public page still has its tags.
        if response.status_code == 200 and "Cache-Tag" in response:
            breaker.attempt(spare_pages.keep, request, response, drawn_at=started)
        elif met_outage(request) and request.method in READS and is_from_visitor(request):
            return breaker.attempt(spare_pages.find, request) or response
        return response


class ReadFromReplicas(Middleware):
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not settings.REPLICAS:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method in READS:
            with replicas.reading():
                response = self.get_response(request)
                # It may have died, or cancelled the query to go on replaying.
                if not (met_outage(request) and replicas.was_used()):
                    return response
        return self.get_response(request)
