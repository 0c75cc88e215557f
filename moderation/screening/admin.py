from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import ReadOnlyAdmin, moderator_site
from communities.models import Community, Permission
from moderation.screening import services
from moderation.screening.forms import PURPOSES, ScreeningForm
from moderation.screening.models import Training
from moderation.screening.selectors import settings_of
from moderation.screening.states import states


@moderator_site.tool("screening", _("Screening"), Permission.CONFIG, place=70)
def screening(request: HttpRequest, community: Community) -> HttpResponse:
    form = ScreeningForm.for_request(request, chosen=settings_of(community.pk))
    if form.is_valid():
        with form.catching_errors():
            services.tune(actor=actor_of(request), name=community.name, changes=form.changes())
            messages.success(request, _("The screening has been saved."))
            return redirect("mod:screening", community.name)
    cards = [(screen, PURPOSES[screen], state, form.fields_of(screen)) for screen, state in states().items()]
    return moderator_site.render(
        request, "mod/screening.html", title=_("Screening"), community=community, form=form, cards=cards
    )


@admin.register(Training)
class StateAdmin(ReadOnlyAdmin[Training]):
    fields = ("__str__",)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": _("State of screening"), "states": states().items()}
        return render(request, "admin/screening/states.html", self.admin_site.each_context(request) | context)
