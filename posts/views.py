from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.selectors import actor_of
from communities.selectors import places_to_post
from posts import services
from posts.forms import PostForm


@require_safe
def choose_community(request: HttpRequest) -> HttpResponse:
    return render(request, "posts/choose_community.html", {"places": places_to_post(actor_of(request))})


def submit(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    community = services.community_to_post_in(actor, name)
    form, media_id = PostForm.for_request(request), None
    if form.is_valid():
        typed = dict(form.cleaned_data)
        file, media_id = typed.pop("file"), typed.pop("media_id")
        with form.catching_errors():
            # A browser cannot refill a file field, so a refused form carries the upload's id instead.
            media_id = services.upload_image(actor=actor, file=file).pk if file else media_id
            return redirect(services.create_post(actor=actor, community=name, media_id=media_id, **typed))
    return form.respond(request, "posts/submit.html", community=community, media_id=media_id)
