"""Searching for posts, comments and communities."""

import re
from typing import Any

from communities.models import SITE_LISTINGS, Community
from core.cursors import Order, Page
from core.ids import Kind
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.listings import selected
from interop.reddit_api.naming import MINE, moderated, scope_named
from interop.reddit_api.objects.communities import subreddit
from interop.reddit_api.objects.things import drawn
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import COMMUNITY, Json, fullname, listing
from listings.ordering.rankings import WINDOWS
from listings.selections import Selection
from search.allowance import spend_a_search
from search.backends.interface import Sort, Subject
from search.gate import Item
from search.selectors import find, matching_posts

routes = Routes()

# The index has neither, so these reorder the matches that lead in the nearest sort that it has.
RESORTED = {"hot": (Sort.NEW, Order("hot", float)), "comments": (Sort.TOP, Order("comment_count", int))}
OPERATORS = {
    "AND ": "",
    "NOT ": "-",
    "title:": "",
    "selftext:": "",
    "flair_name:": "flair:",
    "flair_text:": "flair:",
}
OPERATOR = re.compile(rf'"[^"]*"|\b(?:{"|".join(OPERATORS)})')
FILTERS = ("community", "author", "kind", "flair", "site")
SUBJECTS = {subject.value: subject for subject in Subject}
SUBJECTS |= {"link": Subject.POSTS, "comment": Subject.COMMENTS, "sr": Subject.COMMUNITIES}


@routes.get("search", f"{IN_COMMUNITY}/search", scope="read")
@routes.get("subreddits/search", scope="read", usual="sr")
def search(call: Call, name: str = "all", usual: str = "link") -> Json:
    """It also takes the filters of the search page, whose `.json` it is."""
    q = OPERATOR.sub(lambda found: OPERATORS.get(found[0], found[0]), call.line("q"))
    subject, t = call.choice("type", SUBJECTS, usual), call.word("t", WINDOWS, "all")
    sort = call.word("sort", [*Sort, *(RESORTED if subject == Subject.POSTS else ())], "relevance")
    filters: dict[str, Any] = {field: value for field in FILTERS if (value := call.line(field))}
    if call.flag("restrict_sr") and name.lower() not in SITE_LISTINGS:
        filters["community"] = _communities(call, name)
    spend_a_search(call.request)
    if sort in RESORTED:
        nearest, order = RESORTED[sort]
        matches = matching_posts(call.viewer, q=q, sort=nearest, t=t, **filters)
        return selected(call, Selection({Kind.POST: matches}, order))

    def fetch(after: str | None, limit: int) -> Page[Item]:
        found = find(
            call.viewer, subject=subject, q=q, sort=Sort(sort), t=t, after=after, limit=limit, **filters
        )
        return Page([result.item for result in found.items], found.after)

    page = paging.ranked(call, fetch, _name_of)
    communities = [subreddit(call, item) for item in page.items if isinstance(item, Community)]
    things = [item for item in page.items if not isinstance(item, Community)]
    return listing(communities or drawn(call, things), page.after)


def _communities(call: Call, name: str) -> str:
    if name.lower() != MINE:
        return scope_named(call, name).name
    return "+".join(community.name for community in moderated(call, name)) or MINE


def _name_of(item: Item) -> str:
    return fullname(COMMUNITY, item.pk) if isinstance(item, Community) else str(item.thing_id)
