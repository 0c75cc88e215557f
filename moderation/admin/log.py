from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from communities.admin_site import moderator_site
from communities.models import Community, ModAction
from moderation.log.selectors import mod_log
from moderation.log.serializers import LogQuery


@moderator_site.tool("log", _("Log"), None, place=45)
def log(request: HttpRequest, community: Community) -> HttpResponse:
    query = LogQuery.parse(request.GET)
    actions = sorted(ModAction.choices, key=lambda choice: str(choice[1]))
    page = {"page": mod_log(community, **query), "query": query, "actions": actions}
    return moderator_site.render(request, "mod/log.html", title=_("Mod log"), community=community, **page)
