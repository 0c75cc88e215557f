"""Lists of posts and comments."""

from collections.abc import Callable, Collection

from comments.models import Comment
from communities.models import Permission
from communities.selectors import readable_communities
from communities.standing import standing_of
from core.cursors import NEWEST, Page
from core.ids import Kind, ThingId
from interop.reddit_api import paging, shapes
from interop.reddit_api.calls import Call
from interop.reddit_api.naming import moderated, scope_named
from interop.reddit_api.objects.communities import subreddit
from interop.reddit_api.objects.things import drawn, drawn_by_id
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import COMMUNITY, Json, number_in
from listings import selections, selectors
from listings.ordering.rankings import WINDOWS
from listings.selections import Selection
from moderation.queue import selections as queues
from posts.cards import PLAIN_CARDS
from posts.models import Post
from posts.selectors import find_post
from posts.shown import ShownPost

routes = Routes()

KINDS = {paging.Naming.by_fullname(f"t{kind.value}"): kind for kind in Kind}
ONLY = {"links": Kind.POST, "comments": Kind.COMMENT, "all": None}


def selected(call: Call, selection: Selection) -> Json:
    sources = {naming: selection.rows[kind] for naming, kind in KINDS.items() if kind in selection.rows}
    anchors = None
    if selection.order == NEWEST:
        # A stream goes on from the last thing that it saw, which its bot may just have removed.
        readable = standing_of(call.viewer).readable("community__")
        anchors = {
            n: (Post if kind == Kind.POST else Comment).objects.filter(readable) for n, kind in KINDS.items()
        }
    page = paging.window(call, sources, selection.order, anchors=anchors)
    return shapes.listing(
        drawn_by_id(call, [ThingId(KINDS[naming], pk) for naming, pk in page.items]), page.after
    )


@routes.get("", "hot", "best", IN_COMMUNITY, f"{IN_COMMUNITY}/hot", scope="read", sort="hot")
@routes.get("top", f"{IN_COMMUNITY}/top", scope="read", sort="top")
@routes.get("rising", f"{IN_COMMUNITY}/rising", scope="read", sort="rising")
@routes.get("controversial", f"{IN_COMMUNITY}/controversial", scope="read", sort="controversial")
def ranked(call: Call, sort: str, name: str | None = None) -> Json:
    scope, t = scope_named(call, name), call.word("t", WINDOWS, "day")

    def fetch(after: str | None, limit: int) -> Page[ShownPost]:
        found = selectors.listing(call.viewer, scope, PLAIN_CARDS, sort=sort, t=t, after=after, limit=limit)
        return Page(found.items, found.after)

    page = paging.ranked(call, fetch, lambda post: str(post.thing_id))
    return shapes.listing(drawn(call, page.items), page.after)


@routes.get("new", f"{IN_COMMUNITY}/new", scope="read")
def new(call: Call, name: str | None = None) -> Json:
    return selected(call, selections.newest_posts(call.viewer, scope_named(call, name)))


@routes.get("comments", f"{IN_COMMUNITY}/comments", scope="read")
def comments(call: Call, name: str | None = None) -> Json:
    return selected(call, selections.newest_comments(call.viewer, scope_named(call, name)))


@routes.get("duplicates/<base36:post_id>", scope="read")
def duplicates(call: Call, post_id: int) -> list[Json]:
    post = find_post(call.viewer, post_id)
    others = selected(call, selections.duplicates_of(post, call.viewer))
    return [shapes.listing(drawn_by_id(call, [post.thing_id])), others]


@routes.get("api/info", scope="read")
def info(call: Call) -> Json:
    """What does not exist, or is not the caller's to see, is left out."""
    if call.line("url"):
        return selected(call, selections.linking_to(call.line("url"), call.viewer))
    names = [name.lower() for name in call.items("id", most=100)]
    ids = [
        ThingId(kind, pk) for name in names for naming, kind in KINDS.items() if (pk := naming.number(name))
    ]
    found = {thing["data"]["name"]: thing for thing in drawn_by_id(call, ids)}
    communities = readable_communities(call.viewer)
    for community in communities.filter(pk__in=[pk for name in names if (pk := number_in(name, COMMUNITY))]):
        found[shapes.fullname(COMMUNITY, community.pk)] = subreddit(call, community)
    for name in call.items("sr_name", most=100):
        if named := communities.filter(name__iexact=name).first():
            names.append(f"r/{named.pk}")
            found[names[-1]] = subreddit(call, named)
    return shapes.listing(found[name] for name in dict.fromkeys(names) if name in found)


@routes.get(f"{IN_COMMUNITY}/about/modqueue", scope="read", select=queues.waiting)
@routes.get(f"{IN_COMMUNITY}/about/reports", scope="read", select=queues.reported)
@routes.get(f"{IN_COMMUNITY}/about/spam", scope="read", select=queues.hidden)
@routes.get(f"{IN_COMMUNITY}/about/edited", scope="read", select=queues.edited)
@routes.get(f"{IN_COMMUNITY}/about/unmoderated", scope="read", select=queues.undecided)
def for_moderators(call: Call, name: str, select: Callable[[Collection[int]], Selection]) -> Json:
    ids = [community.pk for community in moderated(call, name, Permission.POSTS)]
    return selected(call, select(ids).only(call.choice("only", ONLY, "all")))
