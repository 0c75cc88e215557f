from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.selectors import actor_of
from communities.admin_site import moderator_site
from communities.models import Community, Permission, Rule
from communities.selectors import BY_SIZE, moderated_communities, with_standing
from communities.standing import standing_of
from core.api.parsing import PageQuery
from moderation.modmail.models import State
from moderation.modmail.selectors import team_threads
from moderation.people.joining import waiting_requests
from moderation.queue.selectors import open_cases


@moderator_site.page("", "index")
def home(request: HttpRequest) -> HttpResponse:
    standing = standing_of(actor := actor_of(request))
    page = BY_SIZE.page(moderated_communities(actor), **PageQuery.parse(request.GET))
    waiting = (
        _by_community(open_cases(actor)),
        _by_community(team_threads(actor, state=State.WAITING)),
        _by_community(waiting_requests().filter(standing.permitted(Permission.USERS, "community__"))),
    )
    ruled = set(Rule.objects.filter(community__in=page.items).values_list("community", flat=True))
    rows = [
        (one, moderator_site.tabs_of(with_standing(one, standing)), *(of.get(one.pk) for of in waiting))
        for one in page.items
    ]
    return moderator_site.render(
        request, "mod/home.html", title=moderator_site.index_title, page=page, rows=rows, ruled=ruled
    )


@moderator_site.community_page("", "tools", None)
def tools(request: HttpRequest, community: Community) -> HttpResponse:
    """A community's first tab, which depends on the moderator's permissions."""
    return redirect(moderator_site.tabs_of(community)[0][0])


def _by_community(rows: QuerySet[Any]) -> dict[int, int]:
    return dict(rows.order_by().values_list("community").annotate(Count("pk")))
