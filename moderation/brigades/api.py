from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.parsing import PageQuery
from moderation.brigades import selectors, services
from moderation.brigades.serializers import Brigade, BrigadePage, BrigadeSettings, BrigadeSettingsChange


class Incidents(APIView):
    @extend_schema(
        operation_id="communities_brigades_list",
        summary="A community's vote brigades",
        parameters=[PageQuery],
        responses=BrigadePage,
    )
    def get(self, request: Request, name: str) -> Response:
        page = selectors.latest_incidents(actor_of(request), name, **PageQuery.parse(request.query_params))
        return Response(BrigadePage.of(page))


class OneIncident(APIView):
    @extend_schema(summary="One of them", responses=Brigade)
    def get(self, request: Request, name: str, incident_id: int) -> Response:
        return Response(Brigade.of(selectors.shown_incident(actor_of(request), name, incident_id)))


class Undo(APIView):
    @extend_schema(summary="Count its votes again, for good", request=None, responses={204: None})
    def put(self, request: Request, name: str, incident_id: int) -> Response:
        services.undo_incident(actor=actor_of(request), name=name, incident_id=incident_id)
        return Response(status=204)


class Settings(APIView):
    @extend_schema(summary="How brigades are looked for", responses=BrigadeSettings)
    def get(self, request: Request, name: str) -> Response:
        return Response(BrigadeSettings.of(selectors.find_tuning(actor_of(request), name)))

    @extend_schema(summary="Change that", request=BrigadeSettingsChange, responses=BrigadeSettings)
    def patch(self, request: Request, name: str) -> Response:
        tuning = services.tune(
            actor=actor_of(request), name=name, **BrigadeSettingsChange.parse(request.data)
        )
        return Response(BrigadeSettings.of(tuning))
