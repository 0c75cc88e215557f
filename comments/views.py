"""The thread page, and replying in it."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts.preferences import CommentSort, names_of
from accounts.selectors import actor_of, viewer_of
from comments.models import thread_tag
from comments.selectors import shown_comment, shown_when_written
from comments.serializers import ThreadQuery
from comments.services import create_comment
from comments.things.selectors import find_thing, post_id_of, shown_thing
from comments.threads.markup import HTML
from comments.threads.selectors import read_thread
from comments.threads.tree import Part
from communities.models import OPEN_TO_READ, community_tag
from communities.standing import standing_of
from core.caches.http_caching import tagged
from core.ids import ThingId
from core.web.pages import render_around, wants_fragment
from core.web.resubmission import made_once, once
from core.web.unsent import take_unsent_comment
from posts.cards import head_of_thread
from posts.editor import previewed
from posts.forms import BodyForm
from posts.models import post_tag
from posts.selectors import find_post
from posts.shown import show_post

SORT_NAMES = names_of(CommentSort)


@require_safe
@vary_on_headers("X-Fragment")
def thread(request: HttpRequest, post_id: int, comment_id: int | None = None, **ignored: str) -> HttpResponse:
    """The community and the slug in the address are for people; the ids alone find the thread."""
    standing = standing_of(viewer := viewer_of(request))
    post = find_post(viewer, post_id)
    usual = post.suggested_sort or getattr(viewer, "comment_sort", "")
    query = ThreadQuery.parse({"sort": usual, **request.GET.dict()})
    if wants_fragment(request):
        part = Part(query["sort"], query["after"], depth=query["depth"], parent_id=comment_id)
        template, thread, page = "comments/_tree.html", read_thread(post, part, standing, HTML), {}
    else:
        part = Part(query["sort"], query["after"], focus_id=comment_id, context=query["context"])
        is_the_top = comment_id is None and not part.after
        template, thread = (
            "comments/thread.html",
            read_thread(post, part, standing, HTML, own_first=is_the_top),
        )
        shown = thread.overlay.laid_over(show_post(post, standing))
        may_write = viewer.is_authenticated and not post.community.is_banned
        page = {
            "post": shown,
            "head": head_of_thread(shown, shareable=post.community.access in OPEN_TO_READ),
            "community": post.community,
            "sorts": SORT_NAMES,
            "is_empty": not any(thread.pieces),
            "offers_comment_box": may_write and shown.takes_comments and comment_id is None,
            "unsent": take_unsent_comment(request),
        }
    response = render_around(request, template, {"tree": thread.shared, "part": part, **page}, thread.pieces)
    return tagged(response, [post_tag(post.pk), thread_tag(post.pk), community_tag(post.community_name)])


def reply(request: HttpRequest, thing_id: ThingId) -> HttpResponse:
    actor = actor_of(request)
    parent = find_thing(actor, thing_id)
    post_id = post_id_of(parent)
    form = BodyForm.for_request(request)
    if form.is_valid() and not previewed(form, actor):
        with form.catching_errors():
            write = partial(
                create_comment, actor=actor, post_id=post_id, parent_id=thing_id, **form.cleaned_data
            )
            if wants_fragment(request):
                made = made_once(request, write)
                shown = (
                    shown_comment(actor, made) if isinstance(made, int) else shown_when_written(actor, made)
                )
                return HttpResponse(HTML.around(b"", shown, Part()), status=201)
            written = ThingId.parse(once(request, lambda: write().thing_id))
            return redirect(shown_thing(actor, written).in_context)
    return form.respond(request, "comments/reply.html", item=shown_thing(actor, thing_id))
