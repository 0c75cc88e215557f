from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.selectors import actor_of
from communities.selectors import find_community
from core.api.parsing import PageQuery
from core.text import with_plain_line_ends
from core.web.pages import absolute
from moderation.wiki import forms, selectors, services
from moderation.wiki.names import AUTOMOD, INDEX, checked_name, plain_name, sounds_confidential
from moderation.wiki.serializers import VersionQuery


@require_safe
def front(request: HttpRequest, name: str) -> HttpResponse:
    has_index = selectors.latest(find_community(request.user, name), INDEX)
    return read(request, name, INDEX) if has_index else pages(request, name)


@require_safe
def read(request: HttpRequest, name: str, page: str) -> HttpResponse:
    community = find_community(request.user, name)
    revision_id = VersionQuery.parse(request.GET)["revision_id"]
    context = {"community": community, "page_name": plain_name(page)}
    try:
        version = selectors.find_version(community, page, revision_id)
    except selectors.NoSuchPage:
        return render(request, "wiki/missing.html", context, status=404)
    if revision_id is None:
        return render(request, "wiki/page.html", {**context, "version": version})
    changes, is_latest = selectors.changes_in(community, version), selectors.is_latest(community, version)
    context |= {"version": version, "changes": changes, "is_latest": is_latest}
    return render(request, "wiki/revision.html", context)


@require_safe
def pages(request: HttpRequest, name: str) -> HttpResponse:
    community = find_community(request.user, name)
    return render(
        request, "wiki/pages.html", {"community": community, "pages": selectors.pages_of(community)}
    )


@require_safe
def history(request: HttpRequest, name: str, page: str = "") -> HttpResponse:
    community, page = find_community(request.user, name), plain_name(page)
    changes = selectors.history(community, page, **PageQuery.parse(request.GET))
    return render(request, "wiki/history.html", {"community": community, "page_name": page, "page": changes})


def create(request: HttpRequest, name: str) -> HttpResponse:
    community = services.community_to_edit(actor_of(request), name)
    form = forms.NameForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            return redirect("wiki-edit", community.name, checked_name(form.cleaned_data["page"]))
    return form.respond(request, "wiki/create.html", community=community)


def edit(request: HttpRequest, name: str, page: str) -> HttpResponse:
    actor = actor_of(request)
    community, page = services.community_to_edit(actor, name), checked_name(page)
    current = selectors.latest(community, page)
    blank = {"previous": services.NO_PAGE, "moderators_only": sounds_confidential(page)}
    initial = {"body": current.body, "previous": current.pk} if current else blank
    form = forms.EditForm.for_request(request, initial=initial)
    if current or page == AUTOMOD:
        del form.fields["moderators_only"]  # a form that was left open must not undo a later choice
    context = {"community": community, "page_name": page, "is_new": not current}
    if form.is_valid():
        typed = dict(form.cleaned_data)
        context["seen"] = seen = typed.pop("seen")
        typed["previous"] = seen or typed["previous"]
        with form.catching_errors():
            if "preview" in request.POST:
                form.preview = services.preview(actor=actor, name=name, page=page, body=typed["body"])
            else:
                services.save_page(actor=actor, name=name, page=page, origin=absolute(request, ""), **typed)
                return redirect("wiki-page", community.name, page)
        if isinstance(form.refusal, services.StaleEdit):
            theirs = form.refusal.current
            changes = selectors.changes_in(community, theirs, since=typed["previous"])
            context |= {"seen": theirs.pk, "theirs": theirs, "changes": changes}
    return form.respond(request, "wiki/edit.html", **context)


@require_POST
def preview(request: HttpRequest, name: str, page: str) -> HttpResponse:
    body = with_plain_line_ends(request.POST.get("body", ""))
    return HttpResponse(services.preview(actor=actor_of(request), name=name, page=page, body=body))


@require_POST
def revert(request: HttpRequest, name: str, revision_id: int, page: str) -> HttpResponse:
    actor, origin = actor_of(request), absolute(request, "")
    saved = services.revert_page(actor=actor, name=name, page=page, revision_id=revision_id, origin=origin)
    messages.success(request, _("The page has that revision's text again."))
    return redirect("wiki-page", name, saved.page.name)


def arrange(request: HttpRequest, name: str, page: str) -> HttpResponse:
    actor = actor_of(request)
    community = services.community_to_edit(actor, name)
    row = selectors.find_version(community, page).page
    form = forms.SettingsForm.for_request(request, initial=model_to_dict(row, forms.SettingsForm.base_fields))
    if form.is_valid():
        with form.catching_errors():
            services.arrange_page(actor=actor, name=name, page=page, **form.cleaned_data)
            messages.success(request, _("The settings have been saved."))
            return redirect("wiki-page", community.name, row.name)
    return form.respond(request, "wiki/settings.html", community=community, page_name=row.name)
