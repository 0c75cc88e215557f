from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import ReadOnlyAdmin
from core.models import OutboxEvent
from ops import services


@admin.register(OutboxEvent)
class EventAdmin(ReadOnlyAdmin[OutboxEvent]):
    list_display = ("name", "consumer", "parked", "failures", "created_at")
    list_filter = ("parked", "consumer")
    actions = ("replay",)

    @admin.action(description=_("Replay the selected parked events"))
    def replay(self, request: HttpRequest, events: QuerySet[OutboxEvent]) -> None:
        count = services.replay_events(actor=actor_of(request), parked=events)
        self.message_user(request, _("Events queued again: {count}.").format(count=count))
