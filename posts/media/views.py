from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.selectors import actor_of
from core.web.jinja import macros
from posts import serializers
from posts.attachments import ShownMedia
from posts.forms import UuidList
from posts.media import uploads
from posts.selectors import find_media, unposted_uploads


def upload_rows(request: HttpRequest) -> HttpResponse:
    """For the form of a new post: the file that is sent, or the earlier ones that a draft names."""
    actor, draw = actor_of(request), macros("posts/_attachments.html").upload
    if request.method != "POST":
        return HttpResponse(
            map(draw, unposted_uploads(actor, UuidList().to_python(request.GET.getlist("id"))))
        )
    media = uploads.upload(actor=actor, **serializers.Upload.parse(request.FILES))
    return HttpResponse(draw(ShownMedia.of(media)), status=201)


@require_safe
def player(request: HttpRequest, media_id: UUID) -> HttpResponse:
    """A page asks for this until its video is ready."""
    media = ShownMedia.of(find_media(request.user, media_id))
    return HttpResponse(macros("posts/_attachments.html").video(media))
