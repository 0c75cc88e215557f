"""The API shares its paths with the pages, so it takes its requests before sessions, CSRF and redirects."""

import re
from contextlib import nullcontext
from typing import Any
from urllib.parse import urlencode

import orjson
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from rest_framework.exceptions import ParseError

from accounts.authentication import bearer_token
from accounts.viewers import find_token
from core.metrics import ROUTE
from core.outages import is_outage
from core.ratelimits import client_address, throttle, usage
from core.refusals import Refusal
from core.web.error_pages import note_outage, too_much_text
from core.web.middleware import Middleware
from core.web.pages import READS, wants_fragment
from interop.oauth.selectors import Grant, grant_for
from interop.reddit_api import errors
from interop.reddit_api.calls import Call, InvalidToken, parameters
from interop.reddit_api.urls import find_endpoint

NOT_FORMS = re.compile("/api/(v1|mod)/")


class RedditApi(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/v1/"):
            return self.get_response(request)
        token = bearer_token(request) or ""
        try:
            response = self._serve(request, token) if _is_for_the_api(request, token) else None
        except Exception as error:
            if not is_outage(error):
                raise
            return errors.refused(note_outage(request, error))
        return response or self.get_response(request)

    def _serve(self, request: HttpRequest, token: str) -> HttpResponse:
        request.get_host()  # refuses one that is not allowed
        grant = grant_for(token) if token else None
        who = _caller(request, grant)
        try:
            throttle("reddit_api", who)
            if token and not grant:
                raise InvalidToken
            response = _answer(request, grant, who)
        except Refusal as refusal:
            response = errors.refused(refusal)
        if spent := usage("reddit_api", who):
            response["X-Ratelimit-Used"], response["X-Ratelimit-Reset"] = spent.used, spent.seconds_left
            response["X-Ratelimit-Remaining"] = f"{spent.remaining}.0"
        return response


def _is_for_the_api(request: HttpRequest, token: str) -> bool:
    if (path := request.path_info).startswith("/api/"):
        return not is_valid_path(path)  # those of OAuth are the site's own
    if path.endswith(".json") or not token:
        return path.endswith(".json")
    # A page stays a page for a token of /v1, and for a browser behind a proxy that adds one of its own.
    is_browser = "text/html" in request.META.get("HTTP_ACCEPT", "") or wants_fragment(request)
    return bool(grant_for(token)) if is_browser else not find_token(token)


def _caller(request: HttpRequest, grant: Grant | None) -> str:
    if grant and grant.user:
        return f"user {grant.user.pk}"
    # Anyone can get an installed app's token, and must not spend what its other users have.
    return f"{'app' if grant else 'visitor'} {client_address(request)}"


def _answer(request: HttpRequest, grant: Grant | None, who: str) -> HttpResponse:
    request.user = grant.user if grant and grant.user else AnonymousUser()
    is_write = request.method not in READS
    path = request.path_info.removesuffix(".json").strip("/")
    endpoint, values = find_endpoint(str(request.method) if is_write else "GET", path)
    request.META[ROUTE] = f"reddit:/{endpoint.route}"
    is_form = request.method == "POST" and not NOT_FORMS.match(request.path_info)
    try:
        # PRAW repeats a write that fails, so the answer is drawn before anything is committed.
        with transaction.atomic() if is_write and not endpoint.commits_itself else nullcontext():
            answer = endpoint(Call(request, grant, who, parameters(request)), **values)
            return answer if isinstance(answer, HttpResponse) else _json(answer, request)
    except RequestDataTooBig:
        return errors.status_error(413, too_much_text())
    except ParseError as error:
        return errors.status_error(400, str(error.detail), reason="JSON_PARSE_ERROR")
    except (Refusal, ValidationError) as error:
        if not is_write and getattr(error, "code", "") == "no_community" and "name" in values:
            return HttpResponseRedirect(f"/subreddits/search.json?{urlencode({'q': values['name']})}")
        return errors.answer_to(error, is_write=is_write, is_form=is_form)


def _json(answer: Any, request: HttpRequest) -> HttpResponse:
    text = orjson.dumps(answer, default=str)
    if request.GET.get("raw_json") != "1":
        # In JSON these three occur only inside strings.
        text = text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    return HttpResponse(text, "application/json")
