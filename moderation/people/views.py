from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.selectors import actor_of
from moderation.people import joining
from moderation.people.forms import JoinForm


def join(request: HttpRequest, name: str) -> HttpResponse:
    actor, form = actor_of(request), JoinForm.for_request(request)
    place = joining.community_to_join(actor, name)
    if form.is_valid():
        with form.catching_errors():
            joining.ask_to_join(actor=actor, name=name, **form.cleaned_data)
            messages.success(request, _("Your request has been sent. The answer will come to your inbox."))
            return redirect("inbox")
    waiting = joining.waiting_requests().filter(community=place, user=actor).first()
    return form.respond(request, "moderation/join.html", place=place, waiting=waiting)
