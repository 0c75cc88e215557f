from contextlib import suppress

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.selectors import viewer_of
from core.api.problems import describe, errors_by_field
from core.refusals import NotFound, RateLimited, Unavailable
from core.text import UNSTORABLE
from posts.selectors import shown_post
from search.allowance import spend_a_search
from search.selectors import find, suggested_communities
from search.serializers import SearchQuery, WordsQuery


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    """A refusal is shown on the page itself, so that the query stays in its box."""
    viewer, status, headers = viewer_of(request), 200, {}
    context: dict[str, object] = {"q": UNSTORABLE.sub(" ", request.GET.get("q", ""))}
    try:
        spend_a_search(request)
        context["asked"] = asked = SearchQuery.parse(request.GET)
        context["page"] = find(viewer, **asked)
        with suppress(NotFound):
            context["thread"] = asked["post_id"] and shown_post(viewer, asked["post_id"].pk)
    except ValidationError as error:
        errors = errors_by_field(error)
        status, context["refusal"] = 400, " ".join(errors["q"]) if "q" in errors else describe(errors)
    except (Unavailable, RateLimited) as refusal:
        status, headers, context["refusal"] = refusal.status, refusal.headers, refusal.message
    return HttpResponse(
        render(request, "search/search.html", context).content, status=status, headers=headers
    )


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    spend_a_search(request)
    found = suggested_communities(viewer_of(request), WordsQuery.parse(request.GET)["q"])
    return render(request, "search/_suggestions.html", {"communities": found})
