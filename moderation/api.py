from collections.abc import Callable
from typing import ClassVar

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.ids import ThingId
from moderation import serializers, services
from moderation.closing import set_closed
from moderation.reports import report


class Removal(APIView):
    @extend_schema(summary="Remove a post or comment", request=serializers.Removal, responses={204: None})
    def put(self, request: Request, thing_id: ThingId) -> Response:
        services.remove(actor=actor_of(request), thing_id=thing_id, **serializers.Removal.parse(request.data))
        return Response(status=204)

    @extend_schema(summary="Restore it", request=serializers.Reason, responses={204: None})
    def delete(self, request: Request, thing_id: ThingId) -> Response:
        services.restore(actor=actor_of(request), thing_id=thing_id, **serializers.Reason.parse(request.data))
        return Response(status=204)


class Approval(APIView):
    @extend_schema(summary="Approve a post or comment", request=serializers.Reason, responses={204: None})
    def put(self, request: Request, thing_id: ThingId) -> Response:
        services.approve(actor=actor_of(request), thing_id=thing_id, **serializers.Reason.parse(request.data))
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Switch(APIView):
    service: ClassVar[Callable[..., bool]]

    def put(self, request: Request, thing_id: ThingId) -> Response:
        """Turn it on."""
        type(self).service(actor=actor_of(request), thing_id=thing_id, on=True)
        return Response(status=204)

    def delete(self, request: Request, thing_id: ThingId) -> Response:
        """Turn it off."""
        type(self).service(actor=actor_of(request), thing_id=thing_id, on=False)
        return Response(status=204)


class Lock(Switch):
    service = services.set_locked


class Pin(Switch):
    service = services.set_pinned


class Distinction(Switch):
    service = services.set_distinguished


class Contest(Switch):
    service = services.set_contest_mode


class IgnoredReports(Switch):
    service = services.set_reports_ignored


class SuggestedSort(APIView):
    @extend_schema(
        summary="Suggest a sort of comments", request=serializers.Suggestion, responses={204: None}
    )
    def put(self, request: Request, post_id: int) -> Response:
        choice = serializers.Suggestion.parse(request.data)
        services.suggest_sort(actor=actor_of(request), post_id=post_id, **choice)
        return Response(status=204)

    @extend_schema(summary="Suggest none", responses={204: None})
    def delete(self, request: Request, post_id: int) -> Response:
        services.suggest_sort(actor=actor_of(request), post_id=post_id)
        return Response(status=204)


class Report(APIView):
    @extend_schema(summary="Report a post or comment", request=serializers.Citation, responses={201: None})
    def post(self, request: Request, thing_id: ThingId) -> Response:
        report(actor=actor_of(request), thing_id=thing_id, **serializers.Citation.parse(request.data))
        return Response(status=201)


@extend_schema(request=serializers.Reason, responses={204: None})
class Closure(APIView):
    def put(self, request: Request, name: str) -> Response:
        """Close a community. For staff."""
        set_closed(actor=actor_of(request), name=name, closed=True, **serializers.Reason.parse(request.data))
        return Response(status=204)

    def delete(self, request: Request, name: str) -> Response:
        """Reopen it."""
        set_closed(actor=actor_of(request), name=name, closed=False, **serializers.Reason.parse(request.data))
        return Response(status=204)
