from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from articles.models import Member
from articles.paywall import members
from communities.admin_site import ReadOnlyAdmin, showing_refusals


@admin.register(Member)
class MemberAdmin(ReadOnlyAdmin[Member]):
    """A membership is granted from the list of users."""

    list_display = fields = ("user", "created_at", "until")
    list_display_links = None
    list_select_related = ("user",)
    search_fields = ("user__username",)
    actions = ("end",)

    @admin.action(description=_("End their memberships"))
    def end(self, request: HttpRequest, chosen: QuerySet[Member]) -> None:
        for member in chosen.select_related("user"):
            with showing_refusals(request):
                members.end(actor=actor_of(request), username=member.user.username)
        self.message_user(request, _("Done."))
