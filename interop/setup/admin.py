from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import moderator_site
from communities.models import Community, Permission
from interop.setup.forms import SetupForm
from interop.setup.services import load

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
