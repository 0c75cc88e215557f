import re
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.selectors import actor_of, bare_username
from core.api.parsing import PageQuery
from core.outages import if_possible
from core.web.jinja import macros
from core.web.pages import wants_fragment
from core.web.resubmission import made_once, once
from inbox.conversations import services
from inbox.conversations.selectors import (
    conversation_with,
    conversations_of,
    find_conversation,
    messages_in,
    shown_message,
)
from inbox.forms import ComposeForm, MessageForm
from posts.editor import previewed


@require_safe
def conversations(request: HttpRequest) -> HttpResponse:
    page = conversations_of(actor_of(request), **PageQuery.parse(request.GET))
    return render(request, "inbox/conversations.html", {"page": page})


def compose(request: HttpRequest) -> HttpResponse:
    actor, to = actor_of(request), bare_username(request.GET.get("to", ""))
    if request.method == "GET" and (team := re.fullmatch(r"(?i)/?r/(\w+)/?", to, re.ASCII)):
        # That is how Reddit's links address moderators.
        return redirect(f"{reverse('write-modmail', args=[team[1]])}?{request.GET.urlencode()}")
    # Bots ask for commands through links that fill these in.
    given = {"subject": request.GET.get("subject"), "body": request.GET.get("message")}
    if request.method == "GET" and not any(given.values()) and (earlier := conversation_with(actor, to)):
        return redirect(f"{earlier.get_absolute_url()}#answer")
    form = ComposeForm.for_request(request, initial={"to": to, **given})
    if form.is_valid() and not previewed(form, actor):
        with form.catching_errors():
            write = partial(services.write_to, actor=actor, **form.cleaned_data)
            return redirect(once(request, lambda: write().in_context))
    return form.respond(request, "inbox/compose.html")


def conversation(request: HttpRequest, conversation_id: int) -> HttpResponse:
    actor, form = actor_of(request), MessageForm.for_request(request)
    found = find_conversation(actor, conversation_id)
    if form.is_valid() and not previewed(form, actor):
        with form.catching_errors():
            write = partial(services.write_in, actor=actor, conversation_id=found.pk, **form.cleaned_data)
            if wants_fragment(request):
                made = made_once(request, write)
                shown = shown_message(found, made) if isinstance(made, int) else made
                return HttpResponse(macros("inbox/_macros.html").message(shown), status=201)
            return redirect(once(request, lambda: write().in_context))
    page = messages_in(found, **PageQuery.parse(request.GET))
    if page.items and not wants_fragment(request):
        with if_possible():
            services.mark_conversation_read(actor=actor, conversation_id=found.pk, up_to=page.items[0].pk)
    return form.respond(request, "inbox/conversation.html", conversation=found, page=page)


def delete(request: HttpRequest, conversation_id: int) -> HttpResponse:
    actor = actor_of(request)
    if request.method != "POST":
        return render(
            request, "inbox/delete.html", {"conversation": find_conversation(actor, conversation_id)}
        )
    services.delete_conversation(actor=actor, conversation_id=conversation_id)
    messages.success(request, _("The conversation has been deleted."))
    return redirect("conversations")
