from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from awards import serializers, services
from awards.selectors import catalogue, ledger_of
from core.api.idempotency import created_response, idempotent
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from core.ids import ThingId


class Catalogue(APIView):
    @extend_schema(summary="The awards on offer, cheapest first", responses=serializers.Catalogue)
    def get(self, request: Request) -> Response:
        return Response(serializers.Catalogue.of({"awards": catalogue()}))


class Gift(APIView):
    @extend_schema(summary="Give an award", request=serializers.Gift, responses={201: serializers.Receipt})
    @idempotent
    def post(self, request: Request, thing_id: ThingId) -> Response:
        entry = services.give_award(
            actor=actor_of(request), thing_id=thing_id, **serializers.Gift.parse(request.data)
        )
        return created_response(serializers.Receipt.of(entry), "/v1/me/coins")


class MyCoins(APIView):
    @extend_schema(summary="The caller's ledger", parameters=[PageQuery], responses=serializers.Ledger)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(ledger_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.Ledger.of(page))


class Grant(APIView):
    @extend_schema(
        summary="Grant coins (staff)", request=serializers.Grant, responses={201: serializers.Receipt}
    )
    @idempotent
    def post(self, request: Request, username: str) -> Response:
        entry = services.grant_coins(
            actor=actor_of(request), username=username, **serializers.Grant.parse(request.data)
        )
        return created_response(serializers.Receipt.of(entry), f"/v1/users/{entry.user.username}")
