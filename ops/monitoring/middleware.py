import secrets
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware

from core import metrics
from core.logs import request_id
from core.web.middleware import Middleware
from core.web.overload import queued_at
from core.web.pages import READS
from ops.monitoring.exposition import scrape


class Observed(Middleware):
    """Names each request, and times it under its route. A path would not do: some hold a secret."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Ahead of everything: a scraper uses the machine's own name, and has to be answered without stores.
        if request.path_info == "/metrics":
            return scrape(request)
        from_nginx, started = request.META if settings.BEHIND_NGINX else {}, queued_at(request)
        vars(request)["id"] = name = from_nginx.get("HTTP_X_REQUEST_ID") or secrets.token_hex(16)
        before = request_id.set(name)
        try:
            response = self.get_response(request)
        finally:
            request_id.reset(before)
        match = request.resolver_match
        route = f"/{match.route}" if match else request.META.get(metrics.ROUTE, "other")
        kind = "read" if request.method in READS else "write"
        metrics.request_seconds(route, kind, f"{response.status_code // 100}xx").observe(
            time.time() - started
        )
        if from_nginx:
            response["X-Route"] = route  # for its access log
        return response


class CommonButForProbes(CommonMiddleware):
    """Django's, which also checks the host's name. A load balancer knows only the machine's address."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        return None if request.path_info in {"/healthz", "/readyz"} else super().process_request(request)
