from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import serializers, services
from accounts.models import ApiToken
from accounts.selectors import actor_of, find_user, tokens_of
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from core.ratelimits import client_address


class Accounts(APIView):
    authentication_classes = ()
    permission_classes = (AllowAny,)

    @extend_schema(summary="Sign up", request=serializers.NewAccount, responses={201: serializers.Me})
    def post(self, request: Request) -> Response:
        user = services.sign_up(**serializers.NewAccount.parse(request.data), address=client_address(request))
        return Response(serializers.Me.of(user), status=201)


class Tokens(APIView):
    authentication_classes = ()
    permission_classes = (AllowAny,)

    @extend_schema(
        summary="Get a token", request=serializers.NewToken, responses={201: serializers.IssuedToken}
    )
    def post(self, request: Request) -> Response:
        data = serializers.NewToken.parse(request.data)
        name = data.pop("name", "")
        user = services.check_credentials(**data, address=client_address(request))
        token, secret = services.issue_token(actor=user, name=name)
        return Response({"token": secret, **serializers.Token.of(token)}, status=201)


class Me(APIView):
    permission_classes = (IsAuthenticated,)

    @extend_schema(summary="The caller's account", responses=serializers.Me)
    def get(self, request: Request) -> Response:
        return Response(serializers.Me.of(request.user))


class MyPassword(APIView):
    @extend_schema(summary="Change password", request=serializers.PasswordChange, responses={204: None})
    def put(self, request: Request) -> Response:
        actor = actor_of(request)
        token = request.auth if isinstance(request.auth, ApiToken) else None
        services.change_password(actor=actor, keep=token, **serializers.PasswordChange.parse(request.data))
        if not token:
            update_session_auth_hash(request, actor)
        return Response(status=204)


class MyTokens(APIView):
    permission_classes = (IsAuthenticated,)

    @extend_schema(summary="The caller's tokens", parameters=[PageQuery], responses=serializers.TokenPage)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(tokens_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.TokenPage.of(page))


class MyToken(APIView):
    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        services.revoke_token(actor=actor_of(request), token_id=token_id)
        return Response(status=204)


class Profile(APIView):
    @extend_schema(summary="A user's public facts", responses=serializers.Profile)
    def get(self, request: Request, username: str) -> Response:
        return Response(serializers.Profile.of(find_user(username)))
