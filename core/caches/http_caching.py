"""What nginx, a CDN and browsers may keep. An answer is private unless it is a visitor's tagged page."""

from collections.abc import Iterable

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from isal import isal_zlib

from core.postgres import replicas
from core.web.middleware import Middleware
from core.web.pages import READS

PUBLIC = {
    "Cache-Control": "public, max-age=0, s-maxage=30, stale-while-revalidate=2",
    # The bundled nginx cannot purge. It counts in whole seconds, so with the stale time this is at most 4.
    # Behind a CDN it keeps nothing, or the CDN would fetch from it what has just been purged.
    "X-Accel-Expires": "0" if settings.PURGE_URL else "1",
}
PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}


def tagged(response: HttpResponse, tags: Iterable[str]) -> HttpResponse:
    """Say that a page is the same for all visitors, until one of these tags is invalidated."""
    response["Cache-Tag"] = ",".join(sorted(set(tags)))
    return response


class CacheHeaders(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        is_read = request.method in READS and response.status_code == 200
        is_shared = is_read and "Cache-Tag" in response and not response.cookies and is_from_visitor(request)
        if is_public := is_shared and not replicas.may_be_stale():
            for name, value in PUBLIC.items():
                response[name] = value
        else:
            del response["Cache-Tag"]
            response.headers.setdefault("Cache-Control", "private, no-cache")
        # A logged-in page holds a fresh CSRF token each time, so no tag of it would ever match.
        if is_public or (is_read and request.path.startswith("/v1/") and not response.streaming):
            # Django's own tag is an MD5, which takes many times as long on a large thread.
            response["ETag"] = etag = f'W/"{len(response.content):x}-{isal_zlib.crc32(response.content):x}"'
            return get_conditional_response(request, etag, response=response) or response
        return response


def is_from_visitor(request: HttpRequest) -> bool:
    return not (PERSONAL_COOKIES & request.COOKIES.keys() or "HTTP_AUTHORIZATION" in request.META)
