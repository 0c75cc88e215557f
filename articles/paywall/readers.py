"""Whose meter it is: an account's, or a visitor's by a cookie.

Only the answers that hold the rest of an article read or set that cookie, so no shared page varies by it.
"""

import re
import secrets
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from accounts.models import User, Viewer
from accounts.selectors import digest_of
from articles.paywall import meter
from core.ratelimits import client_address

COOKIE = "meter"
# The page's script makes one too, so that tabs which are opened together share it. So it is not signed.
SECRET = re.compile(r"[\w-]{16,64}", re.ASCII)
COOKIE_AGE = 62 * 24 * 3600


class Reader(NamedTuple):
    viewer: Viewer
    secret: str | None = None  # a visitor's
    address: str = ""

    @property
    def key(self) -> str:
        return account_key(self.viewer) if isinstance(self.viewer, User) else _cookie_key(self.secret or "")

    def remembered_by(self, response: HttpResponseBase) -> None:
        if self.secret:
            is_secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(COOKIE, self.secret, COOKIE_AGE, samesite="Lax", secure=is_secure)


def account_key(user: User) -> str:
    return f"user {user.pk}"


def reader_of(request: HttpRequest) -> Reader:
    if request.user.is_authenticated:
        # A token is used with no log-in, which is when a count is otherwise carried over.
        follow_log_in(request=request, user=request.user)
        return Reader(request.user)
    return Reader(request.user, _secret_in(request) or secrets.token_urlsafe(18), client_address(request))


def follow_log_in(*, request: HttpRequest, user: User, **signal: Any) -> None:
    if secret := _secret_in(request):
        meter.carry_over(_cookie_key(secret), account_key(user))


def _secret_in(request: HttpRequest) -> str | None:
    return secret if SECRET.fullmatch(secret := request.COOKIES.get(COOKIE, "")) else None


def _cookie_key(secret: str) -> str:
    return f"cookie {digest_of(secret)[:32]}"
