from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from comments import serializers
from comments.things import services
from core.ids import Kind, ThingId
from votes.models import Shelf


class Vote(APIView):
    @extend_schema(summary="Vote on a post or comment", request=serializers.NewVote, responses={204: None})
    def put(self, request: Request, thing_id: ThingId) -> Response:
        services.vote(actor=actor_of(request), thing_id=thing_id, **serializers.NewVote.parse(request.data))
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Save(APIView):
    def put(self, request: Request, thing_id: ThingId) -> Response:
        """Save a post or comment."""
        services.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.SAVED, marked=True)
        return Response(status=204)

    def delete(self, request: Request, thing_id: ThingId) -> Response:
        """Unsave it."""
        services.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.SAVED, marked=False)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Mute(APIView):
    def put(self, request: Request, thing_id: ThingId) -> Response:
        """Hear of no more replies to one of the caller's posts or comments."""
        services.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.MUTED, marked=True)
        return Response(status=204)

    def delete(self, request: Request, thing_id: ThingId) -> Response:
        """Hear of them again."""
        services.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.MUTED, marked=False)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Hide(APIView):
    def put(self, request: Request, post_id: int) -> Response:
        """Hide a post from the caller's listings."""
        return self._set(request, post_id, marked=True)

    def delete(self, request: Request, post_id: int) -> Response:
        """Show it again."""
        return self._set(request, post_id, marked=False)

    def _set(self, request: Request, post_id: int, *, marked: bool) -> Response:
        thing_id = ThingId(Kind.POST, post_id)
        services.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.HIDDEN, marked=marked)
        return Response(status=204)
