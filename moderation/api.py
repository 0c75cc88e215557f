from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.parsing import PageQuery
from core.ids import ThingId
from moderation import services
from moderation.selectors import mod_log
from moderation.serializers import Decision, LogPage


@extend_schema(request=Decision, responses={204: None})
class Removal(APIView):
    def put(self, request: Request, thing_id: ThingId) -> Response:
        """Remove a post or comment."""
        services.remove(actor=actor_of(request), thing_id=thing_id, **Decision.parse(request.data))
        return Response(status=204)

    def delete(self, request: Request, thing_id: ThingId) -> Response:
        """Restore it."""
        services.restore(actor=actor_of(request), thing_id=thing_id, **Decision.parse(request.data))
        return Response(status=204)


class Log(APIView):
    @extend_schema(summary="A community's mod log", parameters=[PageQuery], responses=LogPage)
    def get(self, request: Request, name: str) -> Response:
        return Response(LogPage.of(mod_log(actor_of(request), name, **PageQuery.parse(request.query_params))))
