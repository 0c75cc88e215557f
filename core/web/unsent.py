"""Without JavaScript a button reloads the thread, so a half-written comment travels through the session."""

from django.http import HttpRequest

KEY = "unsent_comment"


def keep_unsent_comment(request: HttpRequest) -> None:
    if request.user.is_authenticated and (text := request.POST.get("body")):
        request.session[KEY] = (request.POST.get("next"), text)


def take_unsent_comment(request: HttpRequest) -> str:
    page, text = request.session.pop(KEY, (None, ""))
    return str(text) if page == request.get_full_path() else ""
