from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.idempotency import created_response, idempotent
from core.stored_files import send_file
from posts import serializers, services
from posts.selectors import find_media, shown_post


class Submission(APIView):
    """The writing half of a community's posts; `listings` adds the reading half."""

    @extend_schema(
        summary="Create a post",
        description="",
        request=serializers.NewPost,
        responses={201: serializers.Post},
    )
    @idempotent
    def post(self, request: Request, name: str) -> Response:
        actor = actor_of(request)
        post = services.create_post(actor=actor, community=name, **serializers.NewPost.parse(request.data))
        return created_response(serializers.Post.of(shown_post(actor, post.pk)), f"/v1/posts/{post.thing_id}")


class Post(APIView):
    @extend_schema(summary="A post", responses=serializers.Post)
    def get(self, request: Request, post_id: int) -> Response:
        return Response(serializers.Post.of(shown_post(request.user, post_id)))

    @extend_schema(summary="Edit its text", request=serializers.NewBody, responses=serializers.Post)
    def patch(self, request: Request, post_id: int) -> Response:
        services.edit_post(
            actor=actor_of(request), post_id=post_id, **serializers.NewBody.parse(request.data)
        )
        return self.get(request, post_id)

    @extend_schema(summary="Delete it", responses={204: None})
    def delete(self, request: Request, post_id: int) -> Response:
        services.delete_post(actor=actor_of(request), post_id=post_id)
        return Response(status=204)


class Uploads(APIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(summary="Upload an image", request=serializers.Upload, responses={201: serializers.Media})
    @idempotent
    def post(self, request: Request) -> Response:
        media = services.upload_image(actor=actor_of(request), **serializers.Upload.parse(request.data))
        return created_response(serializers.Media.of(media), media.url)


@extend_schema(exclude=True)
class MediaFile(APIView):
    """An API view, so that a bot's token opens a private image just as a reader's cookie does."""

    def get(self, request: Request, media_id: UUID, thumbnail: bool = False) -> HttpResponseBase:
        media = find_media(request.user, media_id)
        return send_file(media.thumbnail if thumbnail else media.file)
