"""Modmail as the team sees it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import moderator_site
from communities.models import Community, Permission
from communities.standing import standing_of
from core.api.parsing import PageQuery
from core.web.resubmission import once
from moderation.modmail import selectors, services
from moderation.modmail.forms import AnswerForm, TeamMailForm
from moderation.modmail.models import State
from moderation.modmail.serializers import ModmailQuery
from moderation.people.history import history_of


@moderator_site.section(
    "modmail", _("Modmail"), count=lambda viewer: selectors.team_threads(viewer, state=State.WAITING).count()
)
@moderator_site.tool("modmail", _("Modmail"), Permission.MAIL, place=20)
def inbox(request: HttpRequest, community: Community | None = None) -> HttpResponse:
    query = ModmailQuery.parse(request.GET)
    threads = selectors.team_threads(
        actor_of(request), community, state := query.pop("state") or State.WAITING
    )
    page = {
        "page": selectors.thread_page(threads, for_team=True, **query),
        "state": state,
        "states": State.choices,
        "has_modmail": standing_of(request.user).may_anywhere(Permission.MAIL),
    }
    return moderator_site.render(request, "mod/modmail.html", title=_("Modmail"), community=community, **page)


@moderator_site.community_page("modmail/new/", "new-modmail", Permission.MAIL)
def write(request: HttpRequest, community: Community) -> HttpResponse:
    actor, form = actor_of(request), TeamMailForm.for_request(request, initial={"to": request.GET.get("to")})
    if form.is_valid():
        with form.catching_errors():
            typed = {"name": community.name, **form.cleaned_data}
            return redirect(
                "mod:modmail-thread", once(request, lambda: services.write_as_team(actor=actor, **typed).pk)
            )
    return moderator_site.render(
        request, "mod/new_modmail.html", title=_("New modmail"), community=community, form=form
    )


@moderator_site.page("modmail/<int:thread_id>/", "modmail-thread")
def conversation(request: HttpRequest, thread_id: int) -> HttpResponse:
    actor, typed = actor_of(request), request.POST
    thread = selectors.find_thread(actor, thread_id, selectors.team_threads(actor))
    if "archive" in typed and not typed.get("body", "").strip():
        services.set_archived(actor=actor, thread_id=thread_id, archived=typed["archive"] == "yes")
        return redirect("mod:all-modmail")
    services.set_read(actor=actor, threads=selectors.team_threads(actor).filter(pk=thread_id), read=True)
    form = AnswerForm.for_request(request)
    if "archive" in typed:
        form.add_error("body", _("Send this, or clear it, first."))
    if form.is_valid():
        with form.catching_errors():
            said = {"note": "note" in typed, **form.cleaned_data}
            once(request, lambda: services.answer(actor=actor, thread_id=thread_id, **said).pk)
            return redirect(f"{request.path}#answer")
    return moderator_site.render(
        request,
        "mod/modmail_thread.html",
        title=thread.subject,
        thread=thread,
        history=history_of(thread.user, thread.community_id) if thread.user else None,
        page=selectors.mails_of(thread, for_team=True, **PageQuery.parse(request.GET)),
        form=form,
    )
