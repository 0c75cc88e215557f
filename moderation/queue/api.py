from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.models import Permission
from communities.selectors import find_moderated_community
from moderation.queue.selectors import queue
from moderation.queue.serializers import Decisions, Outcome, QueuePage, QueueQuery
from moderation.queue.services import decide_many


class WholeQueue(APIView):
    @extend_schema(
        summary="The queue of all the caller's communities", parameters=[QueueQuery], responses=QueuePage
    )
    def get(self, request: Request) -> Response:
        return Response(
            QueuePage.of(queue(actor_of(request), None, **QueueQuery.parse(request.query_params)))
        )

    @extend_schema(summary="Decide on many items", request=Decisions, responses=Outcome)
    def post(self, request: Request) -> Response:
        return Response(Outcome.of(decide_many(actor=actor_of(request), **Decisions.parse(request.data))))


class CommunityQueue(APIView):
    @extend_schema(summary="A community's queue", parameters=[QueueQuery], responses=QueuePage)
    def get(self, request: Request, name: str) -> Response:
        community = find_moderated_community(actor := actor_of(request), name, Permission.POSTS)
        return Response(QueuePage.of(queue(actor, community, **QueueQuery.parse(request.query_params))))
