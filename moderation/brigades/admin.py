from django.conf import settings
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.selectors import actor_of
from communities.admin_site import Tool, moderator_site
from communities.models import Community, Permission
from core.api.parsing import PageQuery
from moderation.brigades import selectors, services
from moderation.brigades.forms import TuningForm
from moderation.brigades.norms import site_is_settled

moderator_site.tools.append(
    Tool("mod:brigades", gettext_lazy("Brigades"), Permission.POSTS, 62, Permission.CONFIG)
)


@moderator_site.community_page("brigades/", "brigades", None)
def incidents(request: HttpRequest, community: Community) -> HttpResponse:
    if Permission.POSTS not in community.permissions and Permission.CONFIG in community.permissions:
        return redirect("mod:brigade-settings", community.name)
    page = selectors.latest_incidents(actor_of(request), community.name, **PageQuery.parse(request.GET))
    context = {
        "title": _("Vote brigades"),
        "community": community,
        "page": page,
        "idle": _why_idle(community),
    }
    return moderator_site.render(request, "mod/brigades/incidents.html", **context)


@moderator_site.community_page("brigades/<int:incident_id>/", "brigade", Permission.POSTS)
def incident(request: HttpRequest, community: Community, incident_id: int) -> HttpResponse:
    if request.method == "POST":
        services.undo_incident(actor=actor_of(request), name=community.name, incident_id=incident_id)
        messages.success(request, _("Those votes count again."))
        return redirect(request.path)
    shown = selectors.shown_incident(actor_of(request), community.name, incident_id)
    title = _("Incident {number}").format(number=incident_id)
    return moderator_site.render(
        request, "mod/brigades/incident.html", title=title, community=community, shown=shown
    )


@moderator_site.community_page("brigades/settings/", "brigade-settings", Permission.CONFIG)
def tuning(request: HttpRequest, community: Community) -> HttpResponse:
    form = TuningForm.for_request(request, initial=model_to_dict(selectors.tuning_of(community.pk)))
    if form.is_valid():
        with form.catching_errors():
            services.tune(actor=actor_of(request), name=community.name, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect(request.path)
    context = {
        "title": _("Brigade settings"),
        "community": community,
        "form": form,
        "idle": _why_idle(community),
    }
    return moderator_site.render(request, "mod/brigades/settings.html", **context)


def _why_idle(community: Community) -> str:
    if not settings.SCREENING_ON:
        return _("Screening is switched off for the whole site, so no votes are being checked.")
    if not selectors.tuning_of(community.pk).enabled:
        return _("This community has switched the check off, so its votes are not being checked.")
    if not site_is_settled(timezone.now()):
        return _("Checking begins when most of the site's accounts, and at least 20, are a week old.")
    return ""
