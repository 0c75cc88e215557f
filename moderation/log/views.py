from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from moderation.log.selectors import community_with_log, mod_log
from moderation.log.serializers import LogQuery


@require_safe
def log(request: HttpRequest, name: str) -> HttpResponse:
    community = community_with_log(request.user, name)
    page = mod_log(community, **LogQuery.parse(request.GET))
    return render(request, "moderation/log.html", {"community": community, "page": page})
