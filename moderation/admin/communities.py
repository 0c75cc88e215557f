"""Communities, roles and the log as lists, in /mod/ and /admin/."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ActionForm
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities import roles
from communities.admin_site import CommunityFilter, ModeratedAdmin, moderator_site, showing_refusals
from communities.models import Community, Membership, ModLogEntry, Role
from core.ids import ThingId
from moderation.closing import set_closed
from moderation.team.services import appoint, dismiss


class UsernameActionForm(ActionForm):
    username = forms.CharField(label=_("Username:"), required=False)


class StaffActionForm(UsernameActionForm):
    reason = forms.CharField(label=_("Reason:"), required=False)


class CommunityAdmin(ModeratedAdmin[Community]):
    via = ""
    list_display = ("name", "title", "access", "subscriber_count", "manage")
    fields = ("name", "title", "description", "access", "subscriber_count", "created_at", "manage")
    list_filter = ("access",)
    search_fields = ("name", "title")
    ordering = ("name",)
    action_form = UsernameActionForm
    actions: Any = ("approve_user",)

    @admin.display(description=_("Manage"))
    def manage(self, community: Community) -> str:
        pages = {"community": _("Visit"), "edit-community": _("Settings"), "mod:team": _("Tools")}
        links = ((reverse(name, args=[community.name]), words) for name, words in pages.items())
        return format_html_join(" · ", '<a href="{}">{}</a>', links)

    @admin.action(description=_("Approve the named user"))
    def approve_user(self, request: HttpRequest, communities: QuerySet[Community]) -> None:
        self._each(roles.approve_user, request, communities, username=request.POST.get("username", ""))

    @admin.action(description=_("Appoint the named user as a moderator"))
    def appoint_moderator(self, request: HttpRequest, communities: QuerySet[Community]) -> None:
        self._each(appoint, request, communities, username=request.POST.get("username", ""))

    @admin.action(description=_("Close them, for that reason"))
    def close(self, request: HttpRequest, communities: QuerySet[Community]) -> None:
        self._each(set_closed, request, communities, closed=True, reason=request.POST.get("reason", ""))

    @admin.action(description=_("Reopen them"))
    def reopen(self, request: HttpRequest, communities: QuerySet[Community]) -> None:
        self._each(set_closed, request, communities, closed=False, reason=request.POST.get("reason", ""))

    def _each(
        self, service: Any, request: HttpRequest, communities: QuerySet[Community], **typed: Any
    ) -> None:
        with showing_refusals(request):
            for community in communities:
                service(actor=actor_of(request), name=community.name, **typed)
            self.message_user(request, _("Done."))


class MembershipAdmin(ModeratedAdmin[Membership]):
    list_display = fields = ("user", "community", "role", "created_at")
    list_display_links = None
    list_filter = (("community", CommunityFilter), "role")
    search_fields = ("user__username",)
    actions = ("revoke",)

    @admin.action(description=_("Take away the selected roles"))
    def revoke(self, request: HttpRequest, memberships: QuerySet[Membership]) -> None:
        with showing_refusals(request):
            for role, name, username in memberships.values_list("role", "community__name", "user__username"):
                service = dismiss if role == Role.MODERATOR else roles.unapprove_user
                service(actor=actor_of(request), name=name, username=username)
            self.message_user(request, _("Done."))


class ModLogAdmin(ModeratedAdmin[ModLogEntry]):
    list_display = fields = ("created_at", "community", "actor", "action", "item", "target_user", "details")
    list_display_links = None
    list_filter = (("community", CommunityFilter), "action")
    list_select_related = ("community", "actor", "target_user")

    @admin.display(description=_("Item"))
    def item(self, entry: ModLogEntry) -> str:
        if not entry.target_thing:
            return ""
        url = reverse("thing", args=[ThingId.parse(entry.target_thing)])
        return format_html('<a href="{}">{}</a>', url, entry.target_thing)


moderator_site.register(Community, CommunityAdmin)
admin.site.register(
    Community,
    CommunityAdmin,
    actions=("approve_user", "appoint_moderator", "close", "reopen"),
    action_form=StaffActionForm,
)
for site in (moderator_site, admin.site):
    site.register(Membership, MembershipAdmin)
    site.register(ModLogEntry, ModLogAdmin)
