from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors import actor_of
from communities.restrictions import muted_by
from core.web.jinja import macros
from core.web.pages import redirect_back, wants_fragment
from inbox import services
from inbox.selectors import inbox_of, latest_unread, unread_count
from inbox.serializers import InboxQuery, Reading


def template_context(request: HttpRequest) -> dict[str, object]:
    # The function, since a fragment has no badge.
    return {"unread_count": unread_count}


@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    actor, query = actor_of(request), InboxQuery.parse(request.GET.dict())
    context = {"up_to": latest_unread(actor, type=query["type"]), "page": inbox_of(actor, **query)}
    return render(request, "inbox/inbox.html", {**context, "chosen": query, "muted_by": muted_by(actor)})


@require_POST
def mark(request: HttpRequest, notice_id: int, read: bool) -> HttpResponse:
    services.mark(actor=(actor := actor_of(request)), notice_id=notice_id, read=read)
    if wants_fragment(request):
        return HttpResponse(macros("inbox/_macros.html").marked(notice_id, read, unread_count(actor)))
    return redirect_back(request, default=reverse("inbox"), anchor=f"notice-{notice_id}")


@require_POST
def mark_all(request: HttpRequest) -> HttpResponse:
    services.mark_all_read(actor=actor_of(request), **Reading.parse(request.GET.dict()))
    return redirect_back(request, default=reverse("inbox"))
