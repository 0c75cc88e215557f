from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of, find_user
from communities.admin_site import moderator_site, showing_refusals
from communities.models import Community, Permission, Sanction
from communities.restrictions import in_force
from core.api.parsing import KeywordField, PageQuery, TextField
from core.cursors import NEWEST
from core.web.pages import redirect_back
from moderation.log.selectors import mod_log, with_items
from moderation.people import notes, sanctions
from moderation.people.forms import NoteForm, SanctionForm
from moderation.people.history import history_of, latest_writing
from posts.content import Status

IMPOSED = {Sanction.BAN: _("You have banned u/{name}."), Sanction.MUTE: _("You have muted u/{name}.")}
LIFTED = {
    Sanction.BAN: _("The ban of u/{name} is lifted."),
    Sanction.MUTE: _("The mute of u/{name} is lifted."),
}


class PeopleQuery(PageQuery):
    kind = KeywordField(Sanction.values, default=Sanction.BAN)
    username = TextField(default="")


@moderator_site.tool("people", _("People"), None, place=30)
def people(request: HttpRequest, community: Community) -> HttpResponse:
    query = PeopleQuery.parse(request.GET)
    kind, username = query.pop("kind"), query.pop("username")
    if username:
        with showing_refusals(request):
            return redirect("mod:person", community.name, find_user(username).username)
    page = {"page": NEWEST.page(in_force(kind).filter(community=community), **query), "kind": kind}
    return moderator_site.render(request, "mod/people.html", title=_("People"), community=community, **page)


@moderator_site.community_page("people/<name:username>/", "person", None)
def person(request: HttpRequest, community: Community, username: str) -> HttpResponse:
    actor, user, typed = actor_of(request), find_user(username), request.POST
    note_form, sanction_form = (
        NoteForm(typed if "text" in typed else None),
        SanctionForm(typed if "kind" in typed else None),
    )
    form = note_form if note_form.is_bound else sanction_form
    if form.is_valid():
        with form.catching_errors():
            service = notes.add_note if form is note_form else sanctions.impose
            service(actor=actor, name=community.name, username=username, **form.cleaned_data)
            done = _("The note is added.") if form is note_form else IMPOSED[form.cleaned_data["kind"]]
            messages.success(request, done.format(name=user.display_name))
            return redirect_back(request, default=request.path)
    elif request.method == "POST" and not form.is_bound:
        with showing_refusals(request):
            _press(request, community, username)
        return redirect(request.path)
    written = latest_writing(user, community, actor)
    page = mod_log(community, about=user, **PageQuery.parse(request.GET))
    return moderator_site.render(
        request,
        "mod/person.html",
        title=f"u/{user.display_name}",
        community=community,
        history=(history := history_of(user, community.pk)),
        restrictions=[one for one in (history.ban, history.mute) if one] if history else [],
        may_act=Permission.USERS in community.permissions,
        notes=notes.notes_on(user, community),
        written=written,
        removable=[row.thing_id for row in written if row.status != Status.REMOVED],
        page=page,
        entries=with_items(actor, page.items),
        note_form=note_form,
        sanction_form=sanction_form,
        form=form,
    )


def _press(request: HttpRequest, community: Community, username: str) -> None:
    actor, lifted, note = actor_of(request), request.POST.get("lift"), request.POST.get("forget", "")
    if lifted in Sanction.values:
        sanctions.lift(actor=actor, name=community.name, username=username, kind=Sanction(lifted))
        messages.success(request, LIFTED[Sanction(lifted)].format(name=username))
    elif note.isdecimal():
        notes.delete_note(actor=actor, name=community.name, username=username, note_id=int(note[:20]))
