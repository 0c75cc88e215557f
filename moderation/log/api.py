from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.selectors import community_named
from moderation.log.selectors import community_with_log, mod_log
from moderation.log.serializers import LogPage, LogQuery


class Log(APIView):
    @extend_schema(summary="A community's mod log", parameters=[LogQuery], responses=LogPage)
    def get(self, request: Request, name: str) -> Response:
        viewer = request.user if community_named(name).public_log else actor_of(request)
        return Response(
            LogPage.of(mod_log(community_with_log(viewer, name), **LogQuery.parse(request.query_params)))
        )
