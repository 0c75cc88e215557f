"""The rows that staff edit in /admin/: the site's own settings, and the awards."""

from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.models import Site
from accounts.selectors import actor_of
from awards.models import Allowance, Award, LedgerEntry
from communities.admin_site import ReadOnlyAdmin
from ops import services


class SettingsAdmin(ReadOnlyAdmin[Model]):
    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        services.save_settings(actor=actor_of(request), row=obj, changed=form.changed_data)


@admin.register(Site, Allowance)
class OneRowAdmin(SettingsAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return not self.get_queryset(request).exists()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """A list of one would only be in the way of its form."""
        pages, row = f"admin:{self.opts.app_label}_{self.opts.model_name}", self.get_queryset(request).first()
        return redirect(f"{pages}_change", row.pk) if row else redirect(f"{pages}_add")


@admin.register(Award)
class AwardAdmin(SettingsAdmin):
    list_display = ("name", "slug", "icon", "cost", "karma", "on_offer")
    prepopulated_fields = {"slug": ("name",)}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True


@admin.register(LedgerEntry)
class LedgerAdmin(ReadOnlyAdmin[LedgerEntry]):
    list_display = fields = ("created_at", "user", "coins", "reason", "award", "item", "recipient")
    list_display_links = None
    list_filter = ("reason",)
    list_select_related = ("user", "award", "recipient")
    search_fields = ("=user__username",)

    @admin.display(description=_("Item"))
    def item(self, entry: LedgerEntry) -> str:
        return str(entry.thing or "")
