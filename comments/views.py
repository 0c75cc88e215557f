"""The thread page, and replying in it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts.selectors import actor_of
from comments.selectors import shown_comment
from comments.serializers import ThreadQuery
from comments.services import create_comment
from comments.shown import ShownComment
from comments.things import shown_thing
from comments.tree import MAX_LEVELS, Node, comment_tree, focused_tree, steps
from comments.unsent import take_unsent_comment
from comments.walk import SORTS
from communities.selectors import find_community
from core.ids import ThingId
from core.pages import wants_fragment
from posts.forms import BodyForm
from posts.selectors import find_post
from posts.shown import show_post


@require_safe
@vary_on_headers("X-Fragment")
def thread(request: HttpRequest, post_id: int, comment_id: int | None = None, **ignored: str) -> HttpResponse:
    """The community and the slug in the address are for people; the ids alone find the thread."""
    viewer = request.user
    post, query = find_post(viewer, post_id), ThreadQuery.parse(request.GET)
    place = {"sort": query["sort"], "after": query["after"]}
    shown = show_post(post, viewer)
    context = {**query, "post": shown, "focus": comment_id}
    if wants_fragment(request):
        top = comment_tree(viewer, post, parent_id=comment_id, depth=query["depth"], **place)
        return render(request, "comments/_tree.html", {**context, "top": top, "steps": steps(top)})
    if comment_id is None:
        top = comment_tree(viewer, post, **place)
    else:
        top = focused_tree(viewer, post, comment_id, context=query["context"], **place)
    page = {
        "top": top,
        "steps": steps(top),
        "depth": MAX_LEVELS,
        "sorts": list(SORTS),
        "community": find_community(viewer, post.community.name),
        "offers_comment_box": viewer.is_authenticated and shown.takes_comments and comment_id is None,
        "unsent": take_unsent_comment(request),
    }
    return render(request, "comments/thread.html", context | page)


def reply(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor = actor_of(request)
    parent = shown_thing(actor, thing_id)
    post_id = parent.post.post_id if isinstance(parent, ShownComment) else thing_id
    form = BodyForm.for_request(request)
    if form.is_valid():
        with form.catching_errors():
            created = create_comment(actor=actor, post_id=post_id.pk, parent_id=thing_id, **form.cleaned_data)
            comment = shown_comment(actor, created.pk)
            if not wants_fragment(request):
                return redirect(f"{comment.permalink}?context=3#{comment.thing_id}")
            return render(
                request, "comments/_tree.html", {"steps": steps(Node(replies=[Node(comment)]))}, status=201
            )
    return form.respond(request, "comments/reply.html", item=parent)
