"""Middleware for reads: any database that is up to date answers, or else a visitor's spare page."""

import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from core.breakers import breaker
from core.caches import spare_pages
from core.caches.http_caching import is_from_visitor
from core.postgres import replicas
from core.web.error_pages import OUTAGE
from core.web.middleware import Middleware
from core.web.pages import READS


class SparePages(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.time()
        response = self.get_response(request)
        # Only a public page still has its tags.
        if response.status_code == 200 and "Cache-Tag" in response:
            breaker.attempt(spare_pages.keep, request, response, drawn_at=started)
        elif OUTAGE in request.META and request.method in READS and is_from_visitor(request):
            return breaker.attempt(spare_pages.find, request) or response
        return response


class ReadFromReplicas(Middleware):
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not settings.REPLICAS:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method not in READS:
            return self.get_response(request)
        with replicas.reading():
            response = self.get_response(request)
        if not request.META.pop(OUTAGE, False):
            return response
        replicas.pass_over_failed()
        with replicas.reading():
            return self.get_response(request)
