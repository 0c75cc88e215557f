"""Modmail as the person outside the team sees it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.selectors import actor_of
from communities.selectors import community_named
from core.api.parsing import PageQuery
from core.outages import if_possible
from core.web.resubmission import once
from inbox.letters import mark_letters_read
from moderation.modmail import selectors, services
from moderation.modmail.forms import AnswerForm, ModmailForm
from posts.editor import previewed


def write(request: HttpRequest, name: str) -> HttpResponse:
    actor, place = actor_of(request), community_named(name)
    initial = {"subject": request.GET.get("subject"), "body": request.GET.get("message")}
    form = ModmailForm.for_request(request, initial=initial)
    if not form.is_bound:
        services.require_may_write(actor, place)
    if form.is_valid() and not previewed(form, actor):
        with form.catching_errors():
            started = once(
                request, lambda: services.write_to_team(actor=actor, name=name, **form.cleaned_data).pk
            )
            return redirect("modmail-thread", started)
    return form.respond(request, "moderation/write_modmail.html", place=place)


@require_safe
def threads(request: HttpRequest) -> HttpResponse:
    own = selectors.own_threads(actor_of(request))
    page = selectors.thread_page(own, for_team=False, **PageQuery.parse(request.GET))
    return render(request, "moderation/modmail.html", {"page": page})


def thread(request: HttpRequest, thread_id: int) -> HttpResponse:
    actor, form = actor_of(request), AnswerForm.for_request(request)
    found = selectors.find_thread(actor, thread_id, selectors.own_threads(actor))
    if form.is_valid() and not previewed(form, actor):
        with form.catching_errors():
            once(request, lambda: services.answer(actor=actor, thread_id=thread_id, **form.cleaned_data).pk)
            return redirect(f"{request.path}#answer")
    with if_possible():
        mark_letters_read(actor, found.get_absolute_url())
    page = selectors.mails_of(found, for_team=False, **PageQuery.parse(request.GET))
    return form.respond(request, "moderation/modmail_thread.html", thread=found, page=page)
