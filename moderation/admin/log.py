from operator import itemgetter

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.selectors import actor_of
from communities.admin_site import moderator_site
from communities.models import Community, ModAction
from moderation.log.selectors import ON_THE_SITE, mod_log, with_items
from moderation.log.serializers import LogQuery


@moderator_site.tool("log", _("Log"), None, place=45)
def log(request: HttpRequest, community: Community) -> HttpResponse:
    query = LogQuery.parse(request.GET)
    page, actions = mod_log(community, **query), [one for one in ModAction if one not in ON_THE_SITE]
    return moderator_site.render(
        request,
        "mod/log.html",
        title=_("Mod log"),
        community=community,
        page=page,
        entries=with_items(actor_of(request), page.items),
        query=query,
        actions=sorted(((one.value, str(one.label)) for one in actions), key=itemgetter(1)),
    )
