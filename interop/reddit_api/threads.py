"""A post with its comments, and the `more` stubs that lead to the rest."""

from django.http import HttpResponse, HttpResponseRedirect
from django.utils.http import int_to_base36
from django.utils.translation import gettext as _

from comments.shown import ShownComment
from comments.threads.branches import branches_from, part_of_thread
from comments.threads.tree import DEFAULT_LIMIT, MAX_CONTEXT, MAX_LEVELS, MAX_LIMIT, Part
from comments.threads.walk import SORTS
from communities.selectors import find_community
from communities.standing import standing_of
from core.ids import Kind, ThingId
from core.refusals import NotFound
from interop.reddit_api.calls import Call
from interop.reddit_api.objects.things import Drawer
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import Json, form_things, listing, number_in, wrapped
from posts.models import Post
from posts.selectors import announcements_of, as_shown_to, find_post

routes = Routes()

COMMENT_SORTS = {sort: sort for sort in SORTS} | {"confidence": "best", "qa": "best", "live": "new"}
# All of a stub's ids come back in one request, which has to stay within the limit on its size.
IDS_IN_A_STUB = 50_000
PERMALINKS = [
    f"{start}comments/<base36:post_id>{end}"
    for start in ("", "r/<name:community>/")
    for end in ("", "/<str:slug>", "/<str:slug>/<base36:comment_id>")
]


@routes.get(*PERMALINKS, scope="read")
def thread(call: Call, post_id: int, comment_id: int | None = None, **ignored: str) -> list[Json]:
    post = find_post(call.viewer, post_id)
    context = call.clamped("context", least=0, most=MAX_CONTEXT, default=0) if comment_id else 0
    part = Part(
        call.choice("sort", COMMENT_SORTS, post.suggested_sort or "best"),
        depth=context
        + call.clamped("depth", least=2 if comment_id else 1, most=MAX_LEVELS, default=MAX_LEVELS),
        limit=call.clamped("limit", most=MAX_LIMIT, default=DEFAULT_LIMIT),
        focus_id=comment_id,
        context=context,
    )
    comments, left_out = part_of_thread(post, part, standing_of(call.viewer))
    [shown] = as_shown_to(call.viewer, [post])
    drawer = Drawer(call, [shown, *comments])
    # From the last to the first, so that each comment finds its replies ready.
    replies: dict[int | None, list[Json]] = {}
    for comment in reversed(comments):
        thing, pk = drawer.thing(comment), comment.thing_id.pk
        below = replies.pop(pk, [])[::-1] + _stubs(post, comment, left_out.get(pk, []))
        if comment.more and comment.level >= part.depth:
            below = [_stub(comment.thing_id, comment.depth + 1, [])]
        thing["data"]["replies"] = listing(below) if below else ""
        replies.setdefault(
            comment.parent_id.pk if comment.parent_id and comment.level > 1 else None, []
        ).append(thing)
    top = replies.get(None, [])[::-1] + _stubs(post, None, left_out.get(None, []))
    return [listing([drawer.thing(shown)]), listing(top)]


@routes.get("api/morechildren", scope="read")
@routes.post("api/morechildren", scope="read")
def more_children(call: Call) -> Json:
    post, standing = find_post(call.viewer, call.post_id("link_id")), standing_of(call.viewer)
    names = (f"t1_{typed.removeprefix('t1_')}" for typed in call.items("children", most=IDS_IN_A_STUB))
    ids = [pk for name in names if (pk := number_in(name, "t1"))]
    comments, left_out = branches_from(post, ids, call.choice("sort", COMMENT_SORTS, "best"), standing)
    drawer = Drawer(call, comments)
    things = [drawer.thing(comment) for comment in comments]
    for comment in comments:
        things += _stubs(post, comment, left_out.pop(comment.thing_id.pk, []))
    for parent_id, rest in left_out.items():
        parent = ThingId(Kind.COMMENT, parent_id) if parent_id else post.thing_id
        things.append(_stub(parent, comments[0].depth if comments else 0, rest))
    return form_things(things)


@routes.get(f"{IN_COMMUNITY}/about/sticky", scope="read")
def announcement(call: Call, name: str) -> HttpResponse:
    numbered = dict(enumerate(announcements_of(find_community(call.viewer, name)), 1))
    if not (post_id := numbered.get(call.number("num") or 1)):
        raise NotFound(_("There is no such announcement."))
    return HttpResponseRedirect(f"{find_post(call.viewer, post_id).get_absolute_url()}.json")


def _stubs(post: Post, parent: ShownComment | None, ids: list[int]) -> list[Json]:
    place = (parent.thing_id, parent.depth + 1) if parent else (post.thing_id, 0)
    return [_stub(*place, ids[start : start + IDS_IN_A_STUB]) for start in range(0, len(ids), IDS_IN_A_STUB)]


def _stub(parent: ThingId, depth: int, ids: list[int]) -> Json:
    """With no ids, it is "continue this thread"."""
    children = [int_to_base36(pk) for pk in ids]
    first = children[0] if children else "_"
    place = {"parent_id": str(parent), "depth": depth}
    return wrapped(
        "more", {"id": first, "name": f"t1_{first}", **place, "count": len(ids), "children": children}
    )
