from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from interop.oauth import serializers, services
from interop.oauth.selectors import apps_of, authorized_by


class Apps(APIView):
    @extend_schema(summary="The caller's OAuth apps", parameters=[PageQuery], responses=serializers.AppPage)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(apps_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.AppPage.of(page))

    @extend_schema(
        summary="Register one", request=serializers.NewApp, responses={201: serializers.RegisteredApp}
    )
    def post(self, request: Request) -> Response:
        app, secret = services.register_app(actor=actor_of(request), **serializers.NewApp.parse(request.data))
        return Response({**serializers.App.of(app), "clientSecret": secret or None}, status=201)


class App(APIView):
    @extend_schema(summary="Delete an app, with all of its tokens", responses={204: None})
    def delete(self, request: Request, client_id: str) -> Response:
        services.delete_app(actor=actor_of(request), client_id=client_id)
        return Response(status=204)


class Authorizations(APIView):
    @extend_schema(
        summary="The apps that may act for the caller",
        parameters=[PageQuery],
        responses=serializers.AuthorizedAppPage,
    )
    def get(self, request: Request) -> Response:
        page = NEWEST.page(authorized_by(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.AuthorizedAppPage.of(page))


class Authorization(APIView):
    @extend_schema(summary="Revoke an app's access", responses={204: None})
    def delete(self, request: Request, client_id: str) -> Response:
        services.withdraw_consent(actor=actor_of(request), client_id=client_id)
        return Response(status=204)
