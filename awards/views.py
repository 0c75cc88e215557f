from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.selectors import actor_of
from awards import services
from awards.allowance import current_allowance
from awards.forms import GiftForm
from awards.selectors import catalogue, ledger_of
from comments.things.selectors import shown_thing
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from core.ids import ThingId
from core.web.resubmission import once


def give(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor, form = actor_of(request), GiftForm.for_request(request)
    services.awardable(actor, thing_id)
    item = shown_thing(actor, thing_id)
    if form.is_valid():
        with form.catching_errors():
            gift = partial(services.give_award, actor=actor, thing_id=thing_id, **form.cleaned_data)
            once(request, lambda: gift().pk)
            return redirect(item.in_context)
    return form.respond(request, "awards/give.html", item=item, awards=catalogue())


@require_safe
def coins(request: HttpRequest) -> HttpResponse:
    page = NEWEST.page(ledger_of(actor_of(request)), **PageQuery.parse(request.GET))
    return render(request, "awards/coins.html", {"page": page, "allowance": current_allowance()})
