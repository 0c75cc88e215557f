from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.selectors import actor_of
from communities.admin_site import moderator_site, showing_refusals
from communities.models import Community, Permission, Role
from communities.selectors import members
from moderation.team import services
from moderation.team.forms import InvitationForm, PermissionsForm
from moderation.team.selectors import invitations, is_senior


@moderator_site.tool("team", _("Team"), None, place=40)
def team(request: HttpRequest, community: Community) -> HttpResponse:
    actor = actor_of(request)
    form = InvitationForm.for_request(
        request, initial={"permissions": [*community.permissions - {Permission.TEAM}]}
    )
    if form.is_valid():
        with form.catching_errors():
            services.invite(actor=actor, name=community.name, **form.cleaned_data)
            messages.success(request, _("The invitation is in their inbox."))
            return redirect("mod:team", community.name)
    seats = list(members(community, Role.MODERATOR))
    own = next((seat for seat in seats if seat.user_id == actor.pk), None)
    manages = Permission.TEAM in community.permissions
    rows = [
        (seat, PermissionsForm(initial={"permissions": seat.permissions}, auto_id=f"{seat.pk}_%s"))
        if manages and seat != own and is_senior(actor, own, seat)
        else (seat, None)
        for seat in seats
    ]
    invited = invitations(community=community)
    page = {"rows": rows, "own": own, "manages": manages, "invited": invited, "form": form}
    return moderator_site.render(request, "mod/team.html", title=_("Team"), community=community, **page)


@moderator_site.community_page("team/<name:username>/", "seat", None)
@require_POST
def seat(request: HttpRequest, community: Community, username: str) -> HttpResponse:
    actor, typed = actor_of(request), request.POST
    with showing_refusals(request):
        if "dismiss" in typed:
            services.dismiss(actor=actor, name=community.name, username=username, abandon="abandon" in typed)
            if username.lower() == actor.username.lower() and not actor.is_staff:
                messages.success(request, _("You have left the team."))
                return redirect("home")
        elif "withdraw" in typed:
            services.end_invitation(actor=actor, name=community.name, username=username)
        else:
            chosen = typed.getlist("permissions")
            services.set_permissions(actor=actor, name=community.name, username=username, permissions=chosen)
        messages.success(request, _("Done."))
    return redirect("mod:team", community.name)
