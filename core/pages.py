"""What the page views share."""

from django.http import HttpRequest, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme


def wants_fragment(request: HttpRequest) -> bool:
    """The site's scripts send the same requests as its forms and links, and ask for only the new part."""
    return "X-Fragment" in request.headers


def redirect_back(request: HttpRequest, *, default: str = "/", anchor: object = "") -> HttpResponseRedirect:
    target = request.POST.get("next") or request.GET.get("next", "")
    if not (target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)):
        target = default
    return HttpResponseRedirect(f"{target.partition('#')[0]}#{anchor}" if anchor else target)
