"""The admin site at /mod/, and the base of every admin that is limited to a moderator's communities."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_site import StaffSite
from communities.selectors import moderated_communities
from communities.standing import standing_of
from core.refusals import Refusal

M = TypeVar("M", bound=Model)


class ModeratorSite(StaffSite):
    site_header = site_title = _("Upthread moderation")
    index_title = _("Your communities")
    refusal = _("This area is for moderators. Create a community to become one.")

    def has_permission(self, request: HttpRequest) -> bool:
        return standing_of(request.user).moderates_anything


moderator_site = ModeratorSite(name="mod")


class CommunityFilter(admin.RelatedFieldListFilter):
    """The stock filter would list the name of every community on the site."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return [(c.pk, str(c)) for c in moderated_communities(request.user).order_by("name")[:200]]


class ReadOnlyAdmin(admin.ModelAdmin[M]):
    """Open to whoever its site lets in. Rows change only through actions, which call services."""

    view_on_site = False
    show_full_result_count = False
    list_per_page = 50

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django lets the address filter on any column, and so spell out a password hash.
        offered = {entry[0] if isinstance(entry, tuple) else entry for entry in self.list_filter}
        return lookup.removesuffix("__exact").removesuffix("__id").removesuffix("__isnull") in offered

    @contextmanager
    def showing_refusals(self, request: HttpRequest) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.message_user(request, refusal.message, messages.ERROR)
        except ValidationError as error:
            self.message_user(request, " ".join(error.messages), messages.ERROR)


class ModeratedAdmin(ReadOnlyAdmin[M]):
    via = "community__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).filter(standing_of(request.user).moderatable(self.via))
