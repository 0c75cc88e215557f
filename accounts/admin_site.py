"""What /admin/ and /mod/ share: the site's own log-in, and no way round the visibility rules."""

import re
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, reverse
from django.utils.translation import gettext_lazy as _

from core.refusals import NotAllowed
from core.web.pages import redirect_back


class StaffSite(admin.AdminSite):
    site_header = site_title = _("Upthread administration")
    index_title = _("The whole site")
    refusal = _("This area is for site staff.")

    def get_urls(self) -> list[URLPattern | URLResolver]:
        # `view_on_site` redirects to any object's address, and a post's address holds its title.
        unwanted = {"view_on_site", "password_change_done"}
        return [url for url in super().get_urls() if getattr(url, "name", "") not in unwanted]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def with_sound_input(request: HttpRequest, *args: Any, **route: Any) -> Any:
            # Django's admin hands these to the database unchecked.
            texts = [request.path, *(text for _, values in request.GET.lists() for text in values)]
            ids = request.POST.getlist(ACTION_CHECKBOX_NAME)
            if "\x00" in "".join(texts) or not all(re.fullmatch("[0-9]{1,19}", pk) for pk in ids):
                raise BadRequest
            return view(request, *args, **route)

        return super().admin_view(with_sound_input, cacheable)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        index = reverse(f"{self.name}:index")
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next", index))
        if not self.has_permission(request):
            raise NotAllowed(str(self.refusal))
        return redirect_back(request, default=index)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("change-password")
