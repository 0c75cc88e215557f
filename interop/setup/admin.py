import json
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import moderator_site
from communities.models import Community, Permission
from core.web.forms import ServiceForm
from interop.setup.services import load


class JsonFile(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> Any:
        if not (file := super().clean(data, initial)):
            return None
        if file.size > (most := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            raise ValidationError(_("That file is larger than {most:g} MB.").format(most=most / 2**20))
        try:
            return json.load(file)
        except (ValueError, RecursionError) as error:
            raise ValidationError(_("That is not one JSON document: {error}").format(error=error)) from error


class SetupForm(ServiceForm):
    rules = JsonFile(label=_("Rules"), required=False)
    post_flair = JsonFile(label=_("Post flair"), required=False)
    user_flair = JsonFile(label=_("User flair"), required=False)


SOURCES = {"rules": "about/rules", "post_flair": "api/link_flair_v2", "user_flair": "api/user_flair_v2"}


@moderator_site.community_page("from-reddit/", "from-reddit", Permission.CONFIG)
def from_reddit(request: HttpRequest, community: Community) -> HttpResponse:
    form = SetupForm.for_request(request)
    for name, source in SOURCES.items():
        form.fields[name].help_text = f"reddit.com/r/{community.name}/{source}.json"
    if form.is_valid():
        with form.catching_errors():
            loaded = load(actor=actor_of(request), name=community.name, **form.cleaned_data)
            words = _("Loaded. Rules: {rules}. Post flair: {post_flair}. User flair: {user_flair}.")
            messages.success(request, words.format(**loaded._asdict()))
            for reason in loaded.skipped:
                messages.warning(request, _("Skipped: {reason}").format(reason=reason))
            return redirect("mod:from-reddit", community.name)
    return moderator_site.render(
        request,
        "mod/from_reddit.html",
        title=_("Rules and flair from Reddit"),
        community=community,
        form=form,
    )
