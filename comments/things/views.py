from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.buttons import shared_button
from accounts.selectors import actor_of, viewer_of
from comments.serializers import NewVote
from comments.shown import ShownComment
from comments.things import services
from comments.things.selectors import shown_thing
from core.ids import Kind, ThingId
from core.refusals import NotAllowed
from core.web.jinja import macros
from core.web.pages import redirect_back, wants_fragment
from posts.editor import previewed
from posts.forms import BodyForm
from posts.shown import Shown
from votes.models import Shelf

BUTTONS = {Shelf.SAVED: "save_button", Shelf.HIDDEN: "hide_button", Shelf.MUTED: "mute_button"}


@require_safe
def show(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    return redirect(shown_thing(request.user, thing_id).permalink)


@shared_button
def vote(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor = actor_of(request)
    services.vote(actor=actor, thing_id=thing_id, **NewVote.parse(request.POST))
    return _redrawn(request, thing_id, "votes")


@shared_button
def bookmark(request: HttpRequest, thing_id: ThingId, shelf: Shelf, marked: bool) -> HttpResponse:
    services.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=shelf, marked=marked)
    return _redrawn(request, thing_id, BUTTONS[shelf])


def hide(request: HttpRequest, post_id: int, marked: bool) -> HttpResponse:
    response = bookmark(request, thing_id=ThingId(Kind.POST, post_id), shelf=Shelf.HIDDEN, marked=marked)
    if marked and request.method == "POST" and not wants_fragment(request):
        messages.success(request, _("The post is hidden. You can get it back from your profile."))
    return response


def edit(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    item = _own_item(request, thing_id)
    form = BodyForm.for_request(request, initial={"body": item.body})
    if form.is_valid() and not previewed(form, actor_of(request)):
        with form.catching_errors():
            services.edit(actor=actor_of(request), thing_id=thing_id, **form.cleaned_data)
            return redirect(item.permalink)
    return form.respond(request, "comments/edit.html", item=item)


def delete(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    if request.method != "POST":
        return render(request, "comments/delete.html", {"item": _own_item(request, thing_id)})
    services.delete(actor=actor_of(request), thing_id=thing_id)
    messages.success(request, _("It has been deleted."))
    item = shown_thing(request.user, thing_id)
    return redirect(
        "thing", (item.parent_id or item.post.post_id) if isinstance(item, ShownComment) else thing_id
    )


def _redrawn(request: HttpRequest, thing_id: ThingId, macro: str) -> HttpResponse:
    item = shown_thing(viewer_of(request), thing_id)
    if wants_fragment(request):
        return HttpResponse(getattr(macros("posts/_macros.html"), macro)(item))
    return redirect_back(request, default=item.permalink, anchor=thing_id)


def _own_item(request: HttpRequest, thing_id: ThingId) -> Shown:
    item = shown_thing(actor_of(request), thing_id)
    if not item.mine:
        raise NotAllowed(_("Only its author can change this, and only until it is deleted."))
    return item
