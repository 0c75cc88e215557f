from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.idempotency import created_response, idempotent
from core.media.stored_files import send_file
from posts import serializers
from posts.attachments import ShownMedia
from posts.media import uploads
from posts.selectors import find_file, find_media


class Uploads(APIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(
        summary="Upload an image or video", request=serializers.Upload, responses={201: serializers.Media}
    )
    @idempotent
    def post(self, request: Request) -> Response:
        media = ShownMedia.of(
            uploads.upload(actor=actor_of(request), **serializers.Upload.parse(request.data))
        )
        return created_response(serializers.Media.of(media), media.url)


class Upload(APIView):
    @extend_schema(summary="An upload and its state", responses=serializers.Media)
    def get(self, request: Request, media_id: UUID) -> Response:
        return Response(serializers.Media.of(ShownMedia.of(find_media(request.user, media_id))))

    @extend_schema(summary="Describe it", request=serializers.Description, responses=serializers.Media)
    def patch(self, request: Request, media_id: UUID) -> Response:
        uploads.describe(
            actor=actor_of(request), media_id=media_id, **serializers.Description.parse(request.data)
        )
        return self.get(request, media_id)


@extend_schema(exclude=True)
class MediaFile(APIView):
    """An API view, so that a bot's token opens a private image just as a reader's cookie does."""

    def get(self, request: Request, media_id: UUID, rendition: str = "file") -> HttpResponseBase:
        return send_file(request, find_file(request.user, media_id, rendition))
