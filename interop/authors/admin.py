from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of, bare_username
from communities.admin_site import ReadOnlyAdmin, showing_refusals
from core.web.pages import absolute
from interop.authors import services
from interop.authors.selectors import imported_authors
from interop.models import ClaimLink, ImportedAuthor

Authors = QuerySet[ImportedAuthor]


@admin.register(ImportedAuthor)
class AuthorAdmin(ReadOnlyAdmin[ImportedAuthor]):
    list_display = fields = ("name", "karma", "link_expires")
    list_display_links = None
    search_fields = ("username",)
    ordering = ("username",)
    actions = ("issue_link", "withdraw_link", "erase")

    def get_queryset(self, request: HttpRequest) -> Authors:
        link = ClaimLink.objects.filter(author=OuterRef("pk"), expires_at__gt=Now())
        return imported_authors().annotate(expires_at=Subquery(link.values("expires_at")))

    def get_search_results(
        self, request: HttpRequest, queryset: Authors, search_term: str
    ) -> tuple[Authors, bool]:
        return super().get_search_results(request, queryset, bare_username(search_term))

    @admin.display(description=_("Name"), ordering="username")
    def name(self, author: ImportedAuthor) -> str:
        return format_html('<a href="{}">{}</a>', author.get_absolute_url(), author.display_name)

    @admin.display(description=_("Karma"))
    def karma(self, author: ImportedAuthor) -> int:
        return author.karma

    @admin.display(description=_("Link works until"), ordering="expires_at")
    def link_expires(self, author: ImportedAuthor) -> object:
        return vars(author)["expires_at"]

    @admin.action(description=_("Make links that hand their histories over"))
    def issue_link(self, request: HttpRequest, authors: Authors) -> None:
        message = _("For {name}, to use once within two weeks. It is not shown again: {link}")
        with showing_refusals(request):
            for author in authors:
                secret, _expires_at = services.issue_claim_link(actor=actor_of(request), name=author.username)
                link = absolute(request, reverse("claim", args=[secret]))
                self.message_user(request, message.format(name=author.display_name, link=link))

    @admin.action(description=_("Withdraw their links"))
    def withdraw_link(self, request: HttpRequest, authors: Authors) -> None:
        with showing_refusals(request):
            for author in authors:
                services.withdraw_claim_link(actor=actor_of(request), name=author.username)
            self.message_user(request, _("Done."))

    @admin.action(description=_("Erase them and all that they wrote"))
    def erase(self, request: HttpRequest, authors: Authors) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            page = {"title": _("Erase these authors?"), "checkbox": ACTION_CHECKBOX_NAME, "opts": self.opts}
            page |= {"authors": authors[: self.list_per_page], **self.admin_site.each_context(request)}
            return render(request, "admin/interop/erase.html", page, using="django")
        with showing_refusals(request):
            for author in authors:
                services.erase_author(actor=actor_of(request), name=author.username)
            self.message_user(request, _("Done. Their text is being erased."))
        return None
