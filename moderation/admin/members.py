from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.selectors import actor_of, find_local_user
from communities import roles, selectors
from communities.admin_site import View, moderator_site, showing_refusals
from communities.forms import MemberForm
from communities.models import Community, Permission, Role
from core.api.parsing import PageQuery
from core.cursors import MAX_PAGE_SIZE, NEWEST
from moderation.people import joining


@moderator_site.tool("members", _("Members"), Permission.USERS, place=35)
def members(request: HttpRequest, community: Community) -> HttpResponse:
    form = MemberForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            username = find_local_user(form.cleaned_data["username"]).username
            roles.approve_user(actor=actor_of(request), name=community.name, username=username)
            return redirect(request.path)
    return moderator_site.render(
        request,
        "mod/members.html",
        title=_("Members"),
        community=community,
        form=form,
        requests=joining.waiting_requests().filter(community=community).order_by("pk")[:MAX_PAGE_SIZE],
        page=NEWEST.page(selectors.members(community, Role.APPROVED), **PageQuery.parse(request.GET)),
    )


@moderator_site.community_page("members/<name:username>/", "member", Permission.USERS)
@require_POST
def member(request: HttpRequest, community: Community, username: str) -> HttpResponse:
    actor, name = actor_of(request), community.name
    with showing_refusals(request):
        if answer := request.POST.get("answer"):
            joining.answer_request(actor=actor, name=name, username=username, approve=answer == "approve")
            messages.success(request, _("The answer is in the inbox of u/{name}.").format(name=username))
        else:
            roles.unapprove_user(actor=actor, name=name, username=username)
    return redirect("mod:members", name)


def outside_mod(request: HttpRequest, name: str, view: View, **rest: str) -> HttpResponse:
    """The same pages at their older addresses, under /r/<name>/about/."""
    return view(
        request, selectors.find_moderated_community(actor_of(request), name, Permission.USERS), **rest
    )
