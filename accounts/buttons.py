from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

from core.web.pages import redirect_back


def shared_button(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a button that everyone is shown. A visitor's page submits it by GET, and is sent to log in."""

    @wraps(view)
    def pressed(request: HttpRequest, **route: Any) -> HttpResponse:
        if request.method == "POST":
            return view(request, **route)
        back = redirect_back(request)
        return back if request.user.is_authenticated else redirect_to_login(back.url)

    return pressed
