from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.selectors import actor_of
from communities.models import Permission
from communities.selectors import community_named
from moderation.team import services
from moderation.team.selectors import find_invitation


def invitation(request: HttpRequest, name: str) -> HttpResponse:
    actor, community = actor_of(request), community_named(name)
    offer = find_invitation(actor, community)
    if request.method != "POST":
        labels = [Permission(one).label for one in offer.permissions]
        return render(request, "moderation/invitation.html", {"offer": offer, "labels": labels})
    if "decline" in request.POST:
        services.end_invitation(actor=actor, name=name, username=actor.username)
        return redirect("inbox")
    services.accept(actor=actor, name=name)
    return redirect("mod:team", community.name)
