"""The parts of /admin/ that belong to no community."""

from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import User
from accounts.selectors import actor_of
from communities.admin_site import ReadOnlyAdmin
from core.models import OutboxEvent
from ops import services


@admin.register(User)
class UserAdmin(ReadOnlyAdmin[User]):
    list_display = ("username", "email", "is_active", "is_staff", "karma", "created_at")
    fields = (*list_display, "is_superuser", "is_imported", "last_login")
    list_filter = ("is_imported", "is_active", "is_staff")
    search_fields = ("username", "email")
    actions = ("deactivate", "activate", "make_staff", "unmake_staff")

    @admin.action(description="Deactivate the selected accounts")
    def deactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_active", False)

    @admin.action(description="Reactivate the selected accounts")
    def activate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_active", True)

    @admin.action(description="Make them site staff")
    def make_staff(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_staff", True)

    @admin.action(description="Take them off the site staff")
    def unmake_staff(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_staff", False)

    def _set(self, request: HttpRequest, users: QuerySet[User], flag: str, value: bool) -> None:
        done = 0
        for user in users:
            with self.showing_refusals(request):
                services.set_standing(actor=actor_of(request), user_id=user.pk, flag=flag, value=value)
                done += 1
        self.message_user(request, f"Done for {done} of {len(users)}.")


@admin.register(OutboxEvent)
class EventAdmin(ReadOnlyAdmin[OutboxEvent]):
    list_display = ("name", "consumer", "parked", "failures", "created_at")
    list_filter = ("parked", "consumer")
    actions = ("replay",)

    @admin.action(description="Replay the selected parked events")
    def replay(self, request: HttpRequest, events: QuerySet[OutboxEvent]) -> None:
        count = services.replay_events(actor=actor_of(request), parked=events)
        self.message_user(request, f"Events queued again: {count}.")


# Rights come from being staff or a moderator, so groups would grant nothing.
admin.site.unregister(Group)
