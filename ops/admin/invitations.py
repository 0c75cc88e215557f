from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Invitation
from accounts.selectors import actor_of
from accounts.site import invite, withdraw_invitations
from communities.admin_site import ReadOnlyAdmin
from core.web.pages import absolute


@admin.register(Invitation)
class InvitationAdmin(ReadOnlyAdmin[Invitation]):
    list_display = fields = ("__str__", "inviter", "guest", "expires_at")
    list_select_related = ("inviter", "guest")
    actions = ("withdraw",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if request.method != "POST":
            explanation = _(
                "An invitation is a link that admits one person, where signing up is by invitation."
            )
            return super().add_view(
                request, form_url, {"explanation": explanation, "button": _("Make a link")}
            )
        link = absolute(request, f"{reverse('signup')}?invitation={invite(actor=actor_of(request))}")
        message = _("Pass this link on. It works once, for two weeks, and is not shown again: {link}")
        self.message_user(request, message.format(link=link))
        return redirect("admin:accounts_invitation_changelist")

    def get_fields(self, request: HttpRequest, obj: Invitation | None = None) -> Any:
        return self.fields if obj else ()

    @admin.action(description=_("Withdraw the selected invitations"))
    def withdraw(self, request: HttpRequest, invitations: QuerySet[Invitation]) -> None:
        withdraw_invitations(invitations)
        self.message_user(request, _("Done."))
