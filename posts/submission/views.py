from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.selectors import actor_of
from communities.flair.services import on_offer
from communities.models import Community, FlairKind
from communities.selectors import places_to_post
from core.ids import ThingId
from core.validation import Problems
from core.web.resubmission import once
from posts.crossposts import find_original
from posts.editor import previewed, save_descriptions
from posts.media import uploads
from posts.selectors import as_shown_to, earlier_posts_of, shown_post, unposted_uploads
from posts.serializers import SubmitQuery
from posts.shown import ShownPost
from posts.submission.forms import PostForm
from posts.submission.services import community_to_post_in, create_post


class PostedBefore(Exception):
    """Its arguments are the earlier posts of the link."""


@require_safe
def choose_community(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    original = _original(request, actor)
    places = places_to_post(actor)
    if original:
        places = [one for one in places if one.pk != original.community_id and one.takes_link_posts]
    return render(request, "posts/choose_community.html", {"places": places, "original": original})


def submit(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    community, original = community_to_post_in(actor, name), _original(request, actor)
    form = PostForm.for_request(request, initial={"title": original and original.title})
    form.offer(on_offer(community, FlairKind.POST), required=community.flair_required)
    page: dict[str, Any] = {"community": community, "original": original}
    is_valid = form.is_valid()
    # A browser cannot refill a file field, so a form that comes back carries the uploads' ids instead.
    media_ids = _keep_uploads(form, actor) if form.is_bound else []
    if is_valid and not form.errors and "attach" not in request.POST and not previewed(form, actor):
        try:
            with form.catching_errors():
                post = form.post(media_ids)
                post["crosspost_of"] = original and original.thing_id
                created = ThingId.parse(once(request, partial(_create, request, community, post)))
                return redirect(shown_post(actor, created.pk).permalink)
        except PostedBefore as notice:
            page["earlier"] = notice.args
    return form.respond(request, "posts/submit.html", uploads=unposted_uploads(actor, media_ids), **page)


def _original(request: HttpRequest, actor: User) -> ShownPost | None:
    thing_id = SubmitQuery.parse(request.GET)["crosspost"]
    return as_shown_to(actor, [find_original(actor, thing_id)])[0] if thing_id else None


def _keep_uploads(form: PostForm, actor: User) -> list[UUID]:
    media_ids: list[UUID] = form.cleaned_data.get("media_id", [])
    files = form.cleaned_data["file"] if form.cleaned_data.get("kind") in {"", "media"} else []
    with form.catching_errors():
        save_descriptions(form, actor, [media.pk for media in unposted_uploads(actor, media_ids)])
        with Problems.alone("file"):
            uploads.check_count(len(media_ids) + len(files or ()))
        for file in files or ():
            try:
                media_ids.append(uploads.upload(actor=actor, file=file).pk)
            except ValidationError as error:
                form.add_error("file", f"{file.name}: {' '.join(error.messages)}")
    return media_ids


def _create(request: HttpRequest, community: Community, post: dict[str, Any]) -> ThingId:
    actor, url = actor_of(request), post.get("url")
    if url and request.POST.get("repost") != url and (earlier := earlier_posts_of(url, community, actor)):
        raise PostedBefore(*earlier)
    return create_post(actor=actor, community=community.name, **post).thing_id
