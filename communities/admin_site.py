"""The admin site at /mod/, and the base of every admin that is limited to a moderator's communities."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.admin_site import StaffSite
from accounts.models import User
from accounts.selectors import actor_of
from communities.models import Community, Permission
from communities.selectors import find_moderated_community, moderated_communities
from communities.standing import standing_of
from core.refusals import Refusal
from core.web.forms import ServiceForm

M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponse]


class Tool(NamedTuple):
    """A tab of a community in /mod/."""

    url_name: str
    label: StrOrPromise
    permission: Permission | None
    place: int
    other_permission: Permission | None = None  # which opens a part of it

    def is_for(self, held: frozenset[str]) -> bool:
        return not self.permission or self.permission in held or self.other_permission in held


class Section(NamedTuple):
    """A page across all of a moderator's communities, with how much is waiting there."""

    url_name: str
    label: StrOrPromise
    waiting: Callable[[User], int]


class ModeratorSite(StaffSite):
    """Beside its models it has pages of its own, which the apps' `admin` modules register."""

    site_header = site_title = _("Upthread moderation")
    index_title = _("Your communities")
    refusal = _("This area is for moderators.")
    enable_nav_sidebar = False

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.pages: list[URLPattern] = []
        self.sections: list[Section] = []
        self.tools = [
            Tool("edit-community", _("Settings"), Permission.CONFIG, 80),
            Tool("manage-flair", _("Flair"), Permission.FLAIR, 81),
            Tool("wiki-pages", _("Wiki"), Permission.CONFIG, 82),
        ]

    def has_permission(self, request: HttpRequest) -> bool:
        return standing_of(request.user).moderates_anything

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [*self.pages, *super().get_urls()]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        sections = self.sections if self.has_permission(request) else []
        waiting = [(reverse(name), label, count(actor_of(request))) for name, label, count in sections]
        return super().each_context(request) | {"sections": waiting}

    def page(self, route: str, name: str) -> Callable[[View], View]:
        def register(view: View) -> View:
            self.pages.append(path(route, self.admin_view(view), name=name))
            return view

        return register

    def section(self, slug: str, label: StrOrPromise, count: Callable[[User], int]) -> Callable[[View], View]:
        self.sections.append(Section(f"{self.name}:all-{slug}", label, count))
        return self.page(f"{slug}/", f"all-{slug}")

    def community_page(self, route: str, name: str, permission: Permission | None) -> Callable[[View], View]:
        """For a `view(request, community, ...)` under /mod/r/<name>/, which only its moderators reach."""

        def register(view: View) -> View:
            @self.page(f"r/<name:name>/{route}", name)
            def checked(request: HttpRequest, name: str, **rest: Any) -> HttpResponse:
                return view(request, find_moderated_community(request.user, name, permission), **rest)

            return view

        return register

    def tool(
        self, slug: str, label: StrOrPromise, permission: Permission | None, *, place: int = 50
    ) -> Callable[[View], View]:
        """A `community_page` with a tab."""
        self.tools.append(Tool(f"{self.name}:{slug}", label, permission, place))
        return self.community_page(f"{slug}/", slug, permission)

    def tabs_of(self, community: Community) -> list[tuple[str, StrOrPromise]]:
        tools = sorted(self.tools, key=lambda tool: (tool.place, tool.url_name))
        allowed = (tool for tool in tools if tool.is_for(community.permissions))
        return [(reverse(tool.url_name, args=[community.name]), tool.label) for tool in allowed]

    def render(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        """Give it a `title`. With a `community` the page has its tabs, and a `form` decides its status."""
        if community := context.get("community"):
            tabs = self.tabs_of(community)
            context["tabs"] = [(url, label, request.path.startswith(url)) for url, label in tabs]
        request.current_app = self.name
        response = render(request, template, self.each_context(request) | context)
        return (
            form.with_status(response) if isinstance(form := context.get("form"), ServiceForm) else response
        )


moderator_site = ModeratorSite(name="mod")


@contextmanager
def showing_refusals(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.message)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


class CommunityFilter(admin.RelatedFieldListFilter):
    """The stock filter would list the name of every community on the site."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return [(c.pk, str(c)) for c in moderated_communities(request.user).order_by("name")[:200]]


class ReadOnlyAdmin(admin.ModelAdmin[M]):
    """Open to whoever its site lets in. Rows change only through actions, which call services."""

    view_on_site = False
    show_full_result_count = False
    list_per_page = 50

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # In place of "Select comment to view".
        title = {"title": capfirst(self.opts.verbose_name_plural)}
        return super().changelist_view(request, title | (extra_context or {}))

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


class ModeratedAdmin(ReadOnlyAdmin[M]):
    via = "community__"

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).filter(standing_of(request.user).moderatable(self.via))
