from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.selectors import actor_of
from comments.things import shown_thing
from core.ids import ThingId
from core.pages import redirect_back
from moderation import services
from moderation.forms import RemovalForm


def remove(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor = actor_of(request)
    item = shown_thing(actor, thing_id)
    services.require_moderator(moderated=item.moderated)
    form = RemovalForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            services.remove(actor=actor, thing_id=thing_id, **form.cleaned_data)
            return redirect_back(request, default=item.permalink, anchor=thing_id)
    return form.respond(request, "moderation/remove.html", item=item)


@require_POST
def restore(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor = actor_of(request)
    services.restore(actor=actor, thing_id=thing_id)
    return redirect_back(request, default=shown_thing(actor, thing_id).permalink, anchor=thing_id)
