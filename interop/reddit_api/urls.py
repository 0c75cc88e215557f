"""Every endpoint. Where two routes match a path, the earlier has it."""

from functools import cache
from typing import Any, cast

from django.urls import Resolver404, URLResolver, path
from django.urls.resolvers import RoutePattern

from interop.reddit_api import (
    acts,
    communities,
    content,
    flair,
    flair_templates,
    inbox,
    listings,
    log,
    members,
    modmail,
    notes,
    people,
    rules,
    search,
    threads,
    wiki,
)
from interop.reddit_api.errors import not_offered
from interop.reddit_api.routes import Endpoint

SUBJECTS = (
    *(listings, threads, content, inbox, people, search, communities, rules, flair, flair_templates),
    *(acts, log, members, modmail, notes, wiki),
)
ENDPOINTS: list[Endpoint] = [endpoint for subject in SUBJECTS for endpoint in subject.routes.endpoints]


def find_endpoint(method: str, address: str) -> tuple[Endpoint, dict[str, Any]]:
    try:
        match = _resolver(method if method in {"GET", "POST", "PUT", "PATCH", "DELETE"} else "").resolve(
            address
        )
    except Resolver404:
        raise not_offered() from None
    return cast(Endpoint, match.func), match.kwargs


@cache
def _resolver(method: str) -> URLResolver:
    return URLResolver(RoutePattern(""), [path(one.route, one) for one in ENDPOINTS if one.method == method])
