"""What the page views share."""

import secrets
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme

from core.web.unsent import keep_unsent_comment

READS = {"GET", "HEAD"}
PLACEHOLDER = secrets.token_hex(16)  # random and never sent, so no user's text can hold it


def render_around(
    request: HttpRequest, template: str, context: dict[str, Any], drawn: Iterable[bytes | memoryview]
) -> HttpResponse:
    """A page with ready-made markup where its template says `{{ drawn }}`."""
    before, after = render_to_string(template, {**context, "drawn": PLACEHOLDER}, request).split(PLACEHOLDER)
    return HttpResponse(b"".join([before.encode(), *drawn, after.encode()]))


def absolute(request: HttpRequest, path: str) -> str:
    return f"{settings.SITE_URL or f'{request.scheme}://{request.get_host()}'}{path}"


def wants_fragment(request: HttpRequest) -> bool:
    """The site's scripts send the same requests as its forms and links, and ask for only the new part."""
    return bool(request.META.get("HTTP_X_FRAGMENT"))


def redirect_back(request: HttpRequest, *, default: str = "/", anchor: object = "") -> HttpResponseRedirect:
    """To the page whose button was pressed, with what was typed there."""
    if request.method == "POST":
        keep_unsent_comment(request)
    target = request.POST.get("next") or request.GET.get("next", "")
    if not (target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)):
        target = default
    return HttpResponseRedirect(f"{target.partition('#')[0]}#{anchor}" if anchor else target)
