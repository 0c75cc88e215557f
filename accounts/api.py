from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import serializers, services, site
from accounts.deletion import delete_account
from accounts.export import export_account
from accounts.selectors import actor_of, blocks_of, find_user
from accounts.tokens import issue_token, revoke_token, tokens_of
from core.api.access import OpenToAll, Personal
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from core.ratelimits import client_address


class Site(APIView):
    @extend_schema(summary="The site's name and settings", responses=serializers.Site)
    def get(self, request: Request) -> Response:
        return Response(serializers.Site.of(site.current_site()))


class Invitations(APIView):
    @extend_schema(summary="Invite someone (staff)", request=None, responses={201: serializers.Invitation})
    def post(self, request: Request) -> Response:
        return Response({"invitation": site.invite(actor=actor_of(request))}, status=201)


class Accounts(OpenToAll):
    @extend_schema(summary="Sign up", request=serializers.NewAccount, responses={201: serializers.Me})
    def post(self, request: Request) -> Response:
        user = services.sign_up(**serializers.NewAccount.parse(request.data), address=client_address(request))
        return Response(serializers.Me.of(user), status=201)


class Tokens(OpenToAll):
    @extend_schema(
        summary="Get a token", request=serializers.NewToken, responses={201: serializers.IssuedToken}
    )
    def post(self, request: Request) -> Response:
        data = serializers.NewToken.parse(request.data)
        name = data.pop("name", "")
        user = services.check_credentials(**data, address=client_address(request))
        token, secret = issue_token(actor=user, name=name)
        return Response({"token": secret, **serializers.Token.of(token)}, status=201)


class Me(Personal):
    @extend_schema(summary="The caller's account", responses=serializers.Me)
    def get(self, request: Request) -> Response:
        return Response(serializers.Me.of(request.user))

    @extend_schema(
        summary="Change its preferences", request=serializers.Preferences, responses=serializers.Me
    )
    def patch(self, request: Request) -> Response:
        services.set_preferences(actor=actor_of(request), **serializers.Preferences.parse(request.data))
        return self.get(request)

    @extend_schema(summary="Delete it", request=serializers.Deletion, responses={204: None})
    def delete(self, request: Request) -> Response:
        """The body is `password`, `code?` and `eraseWriting?`."""
        delete_account(actor=actor_of(request), **serializers.Deletion.parse(request.data))
        return Response(status=204)


class MyExport(Personal):
    @extend_schema(summary="All of the caller's data", responses={(200, "application/zip"): bytes})
    def get(self, request: Request) -> HttpResponseBase:
        return export_account(actor=actor_of(request))


class MyBlocks(Personal):
    @extend_schema(summary="Whom the caller blocks", parameters=[PageQuery], responses=serializers.BlockPage)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(blocks_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.BlockPage.of(page))


@extend_schema(request=None, responses={204: None})
class Block(APIView):
    def put(self, request: Request, username: str) -> Response:
        """Block a user."""
        services.set_blocked(actor=actor_of(request), username=username, blocked=True)
        return Response(status=204)

    def delete(self, request: Request, username: str) -> Response:
        """Unblock them."""
        services.set_blocked(actor=actor_of(request), username=username, blocked=False)
        return Response(status=204)


class MyTokens(Personal):
    @extend_schema(summary="The caller's tokens", parameters=[PageQuery], responses=serializers.TokenPage)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(tokens_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.TokenPage.of(page))


class MyToken(APIView):
    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        revoke_token(actor=actor_of(request), token_id=token_id)
        return Response(status=204)


class Profile(APIView):
    @extend_schema(summary="A user's public facts", responses=serializers.Profile)
    def get(self, request: Request, username: str) -> Response:
        return Response(serializers.Profile.of(find_user(username)))
