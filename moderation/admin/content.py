"""Posts and comments in /mod/ and /admin/."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ActionForm
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.selectors import actor_of
from comments.models import Comment
from communities.admin_site import CommunityFilter, ModeratedAdmin, moderator_site, showing_refusals
from communities.standing import standing_of
from moderation import services
from posts.content import Content
from posts.models import Post
from posts.visibility import whole_for


class ReasonActionForm(ActionForm):
    reason = forms.CharField(label=_("Reason:"), required=False)


class ContentAdmin(ModeratedAdmin[Content]):
    list_filter = ("status", ("community", CommunityFilter))
    list_select_related = ("author", "community")
    ordering = ("-pk",)
    action_form = ReasonActionForm
    actions = ("remove", "remove_as_spam", "restore")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Content]:
        return whole_for(super().get_queryset(request), standing_of(request.user))

    @admin.display(description=_("On the site"))
    def link(self, item: Content) -> str:
        return format_html('<a href="{}">{}</a>', reverse("thing", args=[item.thing_id]), _("Open"))

    @admin.action(description=_("Remove the selected %(verbose_name_plural)s"))
    def remove(self, request: HttpRequest, items: QuerySet[Content]) -> None:
        self._decide(services.remove, _("Removed {changed} of {selected}."), request, items)

    @admin.action(description=_("Remove the selected %(verbose_name_plural)s as spam"))
    def remove_as_spam(self, request: HttpRequest, items: QuerySet[Content]) -> None:
        as_spam = partial(services.remove, spam=True)
        self._decide(as_spam, _("Removed {changed} of {selected} as spam."), request, items)

    @admin.action(description=_("Restore the selected %(verbose_name_plural)s"))
    def restore(self, request: HttpRequest, items: QuerySet[Content]) -> None:
        self._decide(services.restore, _("Restored {changed} of {selected}."), request, items)

    def _decide(
        self, service: Callable[..., bool], done: StrOrPromise, request: HttpRequest, items: QuerySet[Content]
    ) -> None:
        changed, reason = 0, request.POST.get("reason", "")
        with showing_refusals(request):
            for item in items:
                changed += service(actor=actor_of(request), thing_id=item.thing_id, reason=reason)
        self.message_user(request, done.format(changed=changed, selected=len(items)))


class PostAdmin(ContentAdmin):
    list_display = (
        "__str__",
        "community",
        "author",
        "status",
        "score",
        "comment_count",
        "created_at",
        "link",
    )
    fields = ("title", "community", "author", "status", "url", "body", "score", "created_at", "link")
    search_fields = ("title", "=author__username")


class CommentAdmin(ContentAdmin):
    list_display = ("text", "community", "author", "status", "score", "created_at", "link")
    fields = ("body", "community", "author", "status", "score", "created_at", "link")
    search_fields = ("body", "=author__username")

    @admin.display(description=_("Text"))
    def text(self, comment: Comment) -> str:
        return Truncator(comment.body).chars(140) or str(comment)


for site in (moderator_site, admin.site):
    site.register(Post, PostAdmin)
    site.register(Comment, CommentAdmin)
