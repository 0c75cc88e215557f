from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import serializers, services
from accounts.models import ApiToken, User
from accounts.security import recovery, two_factor
from accounts.selectors import actor_of
from core.api.access import OpenToAll, Personal
from core.ratelimits import client_address


class MyPassword(APIView):
    @extend_schema(summary="Change password", request=serializers.PasswordChange, responses={204: None})
    def put(self, request: Request) -> Response:
        actor = actor_of(request)
        token = request.auth if isinstance(request.auth, ApiToken) else None
        services.change_password(actor=actor, keep=token, **serializers.PasswordChange.parse(request.data))
        _stay_logged_in(request, actor)
        return Response(status=204)


class PasswordResets(OpenToAll):
    @extend_schema(summary="Ask for a reset link", request=serializers.ResetRequest, responses={202: None})
    def post(self, request: Request) -> Response:
        recovery.ask_for_reset(
            **serializers.ResetRequest.parse(request.data), address=client_address(request)
        )
        return Response(status=202)

    @extend_schema(summary="Reset a password", request=serializers.Reset, responses={204: None})
    def put(self, request: Request) -> Response:
        recovery.reset_password(**serializers.Reset.parse(request.data), address=client_address(request))
        return Response(status=204)


class MyEmail(APIView):
    @extend_schema(summary="Change address", request=serializers.EmailChange, responses={204: None})
    def put(self, request: Request) -> Response:
        recovery.change_email(actor=actor_of(request), **serializers.EmailChange.parse(request.data))
        return Response(status=204)


class MyEmailConfirmation(APIView):
    @extend_schema(summary="Ask for a confirmation link", request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        recovery.ask_for_confirmation(actor=actor_of(request))
        return Response(status=202)

    @extend_schema(summary="Confirm an address", request=serializers.Link, responses={204: None})
    def put(self, request: Request) -> Response:
        recovery.confirm_email(**serializers.Link.parse(request.data))
        return Response(status=204)


class MyTwoFactor(Personal):
    @extend_schema(summary="Whether two-factor is on", responses=serializers.TwoFactor)
    def get(self, request: Request) -> Response:
        return Response(serializers.TwoFactor.of(two_factor.factor_of(actor_of(request)) or {}))

    @extend_schema(summary="Get a secret for an app", request=None, responses=serializers.AppSecret)
    def post(self, request: Request) -> Response:
        factor = two_factor.begin(actor=actor_of(request))
        return Response({"secret": factor.secret, "uri": two_factor.app_link(factor)})

    @extend_schema(summary="Turn it on", request=serializers.BothFactors, responses=serializers.RecoveryCodes)
    def put(self, request: Request) -> Response:
        actor = actor_of(request)
        codes = two_factor.turn_on(actor=actor, **serializers.BothFactors.parse(request.data))
        _stay_logged_in(request, actor)
        return Response({"recoveryCodes": codes})

    @extend_schema(summary="Turn it off", request=serializers.BothFactors, responses={204: None})
    def delete(self, request: Request) -> Response:
        """The body is `password` and `code`."""
        two_factor.turn_off(actor=actor_of(request), **serializers.BothFactors.parse(request.data))
        return Response(status=204)


class MyRecoveryCodes(APIView):
    @extend_schema(
        summary="Replace the recovery codes",
        request=serializers.BothFactors,
        responses=serializers.RecoveryCodes,
    )
    def post(self, request: Request) -> Response:
        proof = serializers.BothFactors.parse(request.data)
        return Response({"recoveryCodes": two_factor.renew_recovery_codes(actor=actor_of(request), **proof)})


def _stay_logged_in(request: Request, actor: User) -> None:
    if not isinstance(request.auth, ApiToken):
        update_session_auth_hash(request, actor)
