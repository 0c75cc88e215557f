from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from interop.setup.serializers import LoadedSetup, RedditSetup
from interop.setup.services import load


class FromReddit(APIView):
    @extend_schema(summary="Load rules and flair from Reddit", request=RedditSetup, responses=LoadedSetup)
    def post(self, request: Request, name: str) -> Response:
        return Response(
            LoadedSetup.of(load(actor=actor_of(request), name=name, **RedditSetup.parse(request.data)))
        )
