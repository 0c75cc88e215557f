"""The pages that act on a post or a comment alike."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.selectors import actor_of
from comments import things
from comments.serializers import NewVote
from comments.shown import ShownComment
from comments.unsent import keep_unsent_comment
from core.ids import ThingId
from core.jinja import macros, url
from core.pages import redirect_back, wants_fragment
from core.refusals import NotAllowed
from posts.forms import BodyForm
from posts.shown import Shown


@require_safe
def show(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    return redirect(things.shown_thing(request.user, thing_id).permalink)


def vote(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    if request.method != "POST":
        # Everyone gets the same arrows, and a visitor's page submits them by GET.
        back = redirect_back(request, default=url("thing", thing_id))
        return back if request.user.is_authenticated else redirect_to_login(back.url)
    actor = actor_of(request)
    things.vote(actor=actor, thing_id=thing_id, **NewVote.parse(request.POST))
    item = things.shown_thing(actor, thing_id)
    if wants_fragment(request):
        return HttpResponse(macros("posts/_macros.html").votes(item))
    keep_unsent_comment(request)
    return redirect_back(request, default=item.permalink, anchor=thing_id)


def edit(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    item = _own_item(request, thing_id)
    form = BodyForm.for_request(request, initial={"body": item.body})
    if form.is_valid():
        with form.catching_errors():
            things.edit(actor=actor_of(request), thing_id=thing_id, **form.cleaned_data)
            return redirect(item.permalink)
    return form.respond(request, "comments/edit.html", item=item)


def delete(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    if request.method != "POST":
        return render(request, "comments/delete.html", {"item": _own_item(request, thing_id)})
    things.delete(actor=actor_of(request), thing_id=thing_id)
    messages.success(request, "It has been deleted.")
    item = things.shown_thing(request.user, thing_id)
    return redirect(
        "thing", (item.parent_id or item.post.post_id) if isinstance(item, ShownComment) else thing_id
    )


def _own_item(request: HttpRequest, thing_id: ThingId) -> Shown:
    item = things.shown_thing(actor_of(request), thing_id)
    if not item.mine:
        raise NotAllowed("Only its author can change this, and only until it is deleted.")
    return item
