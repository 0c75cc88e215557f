"""The pages that act on a post, and the preview that every editor has."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from accounts.buttons import shared_button
from accounts.selectors import actor_of
from communities.flair.services import on_offer
from communities.models import FlairKind
from core.web.jinja import macros
from core.web.pages import redirect_back, wants_fragment
from posts import authorship, services
from posts.editor import save_descriptions
from posts.forms import MarksForm
from posts.polls import vote_in_poll
from posts.selectors import as_shown_to, find_post, shown_post
from posts.serializers import PollChoice


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    return HttpResponse(authorship.preview(actor=actor_of(request), body=request.POST.get("body", "")))


@shared_button
def poll_vote(request: HttpRequest, post_id: int) -> HttpResponse:
    actor = actor_of(request)
    vote_in_poll(actor=actor, post_id=post_id, **PollChoice.parse(request.POST))
    post = shown_post(actor, post_id)
    if wants_fragment(request):
        return HttpResponse(macros("posts/_attachments.html").poll(post))
    return redirect_back(request, default=post.permalink, anchor=post.thing_id)


@require_safe
def comment_count(request: HttpRequest, post_id: int) -> HttpResponse:
    return HttpResponse(macros("posts/_macros.html").comment_count(shown_post(request.user, post_id)))


def marks(request: HttpRequest, post_id: int) -> HttpResponse:
    actor = actor_of(request)
    services.require_may_mark(post := find_post(actor, post_id), actor)
    [item], form = as_shown_to(actor, [post]), MarksForm.for_request(request, initial=vars(post))
    offered = on_offer(post.community, FlairKind.POST)
    # Flair that a moderator gave has to be among the choices, or saving would take it off.
    kept = [item.flair] if item.flair and item.flair.id not in {flair.id for flair in offered} else []
    form.offer([*kept, *offered], required=post.community.flair_required)
    if form.is_valid():
        with form.catching_errors():
            save_descriptions(form, actor, [media.pk for media in item.media or () if item.mine])
            services.edit_post(actor=actor, post_id=post_id, **form.cleaned_data)
            return redirect(item.permalink)
    return form.respond(request, "posts/marks.html", item=item)
