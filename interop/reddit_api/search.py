"""Searching for posts and communities."""

import re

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
from listings.rankings import WINDOWS
from listings.selections import Selection
from posts.shown import ShownPost
from search.allowance import spend_a_search
from search.backends.interface import Sort, Subject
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


@routes.get("search", f"{IN_COMMUNITY}/search", scope="read")
def posts(call: Call, name: str = "all") -> Json:
    q = OPERATOR.sub(lambda found: OPERATORS.get(found[0], found[0]), call.line("q"))
    sort, t = call.word("sort", [*Sort, *RESORTED], "relevance"), call.word("t", WINDOWS, "all")
    within = ""
    if call.flag("restrict_sr") and name.lower() not in SITE_LISTINGS:
        is_mine = name.lower() == MINE
        within = (
            "+".join(one.name for one in moderated(call, name)) or MINE
            if is_mine
            else scope_named(call, name).name
        )
    spend_a_search(call.request)
    if sort in RESORTED:
        nearest, order = RESORTED[sort]
        matches = matching_posts(call.viewer, q=q, sort=nearest, t=t, community=within)
        return selected(call, Selection({Kind.POST: matches}, order))

    def fetch(after: str | None, limit: int) -> Page[ShownPost]:
        filters = {"community": within} if within else {}
        found = find(
            call.viewer,
            subject=Subject.POSTS,
            q=q,
            sort=Sort(sort),
            t=t,
            after=after,
            limit=limit,
            post_id=None,
            **filters,
        )
        return Page([one.item for one in found.items if isinstance(one.item, ShownPost)], found.after)

    page = paging.ranked(call, fetch, lambda post: str(post.thing_id))
    return listing(drawn(call, page.items), page.after)


@routes.get("subreddits/search", scope="read")
def communities(call: Call) -> Json:
    spend_a_search(call.request)

    def fetch(after: str | None, limit: int) -> Page[Community]:
        found = find(call.viewer, subject=Subject.COMMUNITIES, q=call.line("q"), after=after, limit=limit)
        return Page([one.item for one in found.items if isinstance(one.item, Community)], found.after)

    page = paging.ranked(call, fetch, lambda community: fullname(COMMUNITY, community.pk))
    return listing((subreddit(call, community) for community in page.items), page.after)
