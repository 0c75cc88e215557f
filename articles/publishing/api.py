from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from articles.drafts.serializers import Publication
from articles.publishing.serializers import NewPublication
from articles.publishing.services import Choices, publish_draft, unpublish
from core.api.idempotency import created_response, idempotent
from core.web.pages import absolute


class Publishing(APIView):
    @extend_schema(
        summary="Publish it, or publish it again",
        request=NewPublication,
        responses={200: Publication, 201: Publication},
    )
    @idempotent
    def post(self, request: Request, draft_id: int) -> Response:
        choices = Choices(absolute(request, ""), **NewPublication.parse(request.data))
        article, was_published = publish_draft(actor=actor_of(request), draft_id=draft_id, choices=choices)
        answer = Publication.of(article)
        return Response(answer) if was_published else created_response(answer, f"/v1/articles/{article}")

    @extend_schema(summary="Unpublish it", responses={204: None})
    def delete(self, request: Request, draft_id: int) -> Response:
        unpublish(actor=actor_of(request), draft_id=draft_id)
        return Response(status=204)
