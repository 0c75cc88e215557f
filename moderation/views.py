"""What the buttons under a post or comment lead to."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.selectors import actor_of
from comments.things.selectors import find_thing, shown_thing
from communities.models import Permission
from communities.selectors import require_permission
from communities.standing import standing_of
from core.ids import Kind, ThingId
from core.web.pages import redirect_back
from moderation import cases, reports, services
from moderation.forms import RemovalForm, ReportForm, SortForm
from moderation.queue.reasons import reasons_of


def report(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor, form = actor_of(request), ReportForm.for_request(request)
    form.offer_rules(
        services.community_of(reports.reportable(actor, thing_id)), thing_id.kind, _("Something else")
    )
    item = shown_thing(actor, thing_id)
    if form.is_valid():
        with form.catching_errors():
            reports.report(actor=actor, thing_id=thing_id, **form.cleaned_data)
            messages.success(request, _("Thank you. The moderators will look at it."))
            return redirect(item.permalink)
    is_on_team = item.community_id in standing_of(actor).moderated
    return form.respond(request, "moderation/report.html", item=item, is_on_team=is_on_team)


def remove(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor, form = actor_of(request), RemovalForm.for_request(request)
    item = shown_thing(actor, thing_id)
    require_permission(actor, Permission.POSTS, item.community_id)
    form.offer_rules(services.community_of(find_thing(actor, thing_id)), thing_id.kind, _("None of these"))
    if form.is_valid():
        with form.catching_errors():
            services.remove(actor=actor, thing_id=thing_id, **form.cleaned_data)
            return redirect_back(request, default=item.permalink, anchor=thing_id)
    return form.respond(request, "moderation/remove.html", item=item)


@require_POST
def press(request: HttpRequest, thing_id: ThingId, service: Callable[..., bool], **how: Any) -> HttpResponse:
    actor = actor_of(request)
    service(actor=actor, thing_id=thing_id, **how)
    return redirect_back(request, default=shown_thing(actor, thing_id).permalink, anchor=thing_id)


def panel(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    """Everything that a moderator can do to one item, and what is known about it."""
    actor = actor_of(request)
    thing = find_thing(actor, thing_id)
    require_permission(actor, Permission.POSTS, thing.community_id)
    item, case = shown_thing(actor, thing_id), cases.case_of(thing)
    form = SortForm.for_request(request, initial={"sort": getattr(thing, "suggested_sort", "")})
    if thing_id.kind == Kind.POST and form.is_valid():
        with form.catching_errors():
            services.suggest_sort(actor=actor, post_id=thing_id.pk, **form.cleaned_data)
            return redirect(item.permalink)
    reasons = reasons_of(case.flags.order_by("pk") if case else ())
    place = services.community_of(thing)
    return form.respond(request, "moderation/panel.html", item=item, case=case, reasons=reasons, place=place)
