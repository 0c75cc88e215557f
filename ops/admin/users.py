from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ActionForm
from django.contrib.auth.models import Group
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.selectors import actor_of
from articles.paywall import members
from awards.services import grant_coins
from communities.admin_site import ReadOnlyAdmin, showing_refusals
from communities.models import Sanction
from communities.restrictions import in_force
from core.web.pages import absolute
from moderation.people.sanctions import impose, lift
from ops import services


class AccountActionForm(ActionForm):
    days = forms.IntegerField(label=_("Days:"), required=False)
    reason = forms.CharField(label=_("Reason:"), required=False)
    coins = forms.IntegerField(label=_("Coins:"), required=False)


@admin.register(User)
class UserAdmin(ReadOnlyAdmin[User]):
    list_display = ("username", "email", "standing", "karma", "coins", "created_at")
    fields = (*list_display, "last_login", "manage")
    list_filter = ("is_imported", "is_active", "is_staff")
    search_fields = ("username", "email")
    actions = ("suspend", "unsuspend", "deactivate", "activate", "make_staff", "unmake_staff")
    actions += ("grant_coins", "make_members", "issue_reset_link", "drop_second_factor")  # type: ignore[assignment]
    action_form = AccountActionForm

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        suspension = in_force(Sanction.BAN).filter(community=None, user=OuterRef("pk"))
        return super().get_queryset(request).annotate(is_suspended=Exists(suspension))

    @admin.display(description=_("Standing"), ordering="-is_suspended")
    def standing(self, user: User) -> str:
        facts = {
            _("administrator"): user.is_superuser,
            _("staff"): user.is_staff and not user.is_superuser,
            _("suspended"): vars(user)["is_suspended"],
            _("deactivated"): not (user.is_active or user.is_imported),
            _("imported"): user.is_imported,
        }
        return ", ".join(str(word) for word, holds in facts.items() if holds)

    @admin.display(description=_("Manage"))
    def manage(self, user: User) -> str:
        in_list = reverse("admin:accounts_user_changelist", query={"q": user.username})
        links = [(user.get_absolute_url(), _("Profile")), (in_list, _("Choose an action"))]
        return format_html_join(" · ", '<a href="{}">{}</a>', links)

    @admin.display(description=_("Karma"))
    def karma(self, user: User) -> int:
        return user.karma

    @admin.action(description=_("Suspend them for that many days, or for good"))
    def suspend(self, request: HttpRequest, users: QuerySet[User]) -> None:
        days, reason = (
            forms.IntegerField(required=False).clean(request.POST.get("days")),
            request.POST.get("reason", ""),
        )
        act = partial(impose, name=None, kind=Sanction.BAN, reason=reason, days=days)
        self._each(request, users, lambda actor, user: act(actor=actor, username=user.username))

    @admin.action(description=_("Lift their suspensions"))
    def unsuspend(self, request: HttpRequest, users: QuerySet[User]) -> None:
        act = partial(lift, name=None, kind=Sanction.BAN)
        self._each(request, users, lambda actor, user: act(actor=actor, username=user.username))

    @admin.action(description=_("Deactivate the selected accounts"))
    def deactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_active", False)

    @admin.action(description=_("Reactivate the selected accounts"))
    def activate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_active", True)

    @admin.action(description=_("Make them site staff"))
    def make_staff(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_staff", True)

    @admin.action(description=_("Take them off the site staff"))
    def unmake_staff(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_staff", False)

    @admin.action(description=_("Grant them that many coins"))
    def grant_coins(self, request: HttpRequest, users: QuerySet[User]) -> None:
        coins = forms.IntegerField(required=False).clean(request.POST.get("coins")) or 0
        self._each(
            request, users, lambda actor, user: grant_coins(actor=actor, username=user.username, coins=coins)
        )

    @admin.action(description=_("Make them members for that many days, or until it is ended"))
    def make_members(self, request: HttpRequest, users: QuerySet[User]) -> None:
        with showing_refusals(request):
            days = forms.IntegerField(required=False, min_value=1, max_value=36_500).clean(
                request.POST.get("days")
            )
            act = partial(members.grant, until=timezone.now() + timedelta(days=days) if days else None)
            self._each(request, users, lambda actor, user: act(actor=actor, username=user.username))

    @admin.action(description=_("Make links to reset their passwords"))
    def issue_reset_link(self, request: HttpRequest, users: QuerySet[User]) -> None:
        def issue(actor: User, user: User) -> None:
            link = absolute(
                request, reverse("reset-password", args=[services.reset_secret(actor=actor, user=user)])
            )
            self.message_user(
                request, _("For {user}, to use within a day: {link}").format(user=user, link=link)
            )

        self._each(request, users, issue)

    @admin.action(description=_("Turn off their two-factor authentication"))
    def drop_second_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._each(request, users, lambda actor, user: services.drop_second_factor(actor=actor, user=user))

    def _set(self, request: HttpRequest, users: QuerySet[User], flag: str, value: bool) -> None:
        self._each(
            request,
            users,
            lambda actor, user: services.set_account_flag(
                actor=actor, user_id=user.pk, flag=flag, value=value
            ),
        )

    def _each(self, request: HttpRequest, users: QuerySet[User], act: Callable[[User, User], object]) -> None:
        done = 0
        for user in users:
            with showing_refusals(request):
                act(actor_of(request), user)
                done += 1
        self.message_user(request, _("Done for {done} of {selected}.").format(done=done, selected=len(users)))


# Rights come from being staff or a moderator, so groups would grant nothing.
admin.site.unregister(Group)
