from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.web.pages import absolute
from interop.authors import services
from interop.authors.serializers import IssuedClaimLink, NewClaim


class Author(APIView):
    @extend_schema(summary="Erase their name and all that they wrote; for staff", responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        services.erase_author(actor=actor_of(request), name=username)
        return Response(status=204)


class ClaimLink(APIView):
    @extend_schema(
        summary="Make the link that hands their history over; for staff",
        request=None,
        responses={201: IssuedClaimLink},
    )
    def post(self, request: Request, username: str) -> Response:
        secret, expires_at = services.issue_claim_link(actor=actor_of(request), name=username)
        url = absolute(request, reverse("claim", args=[secret]))
        return Response(IssuedClaimLink.of({"url": url, "code": secret, "expiresAt": expires_at}), status=201)

    @extend_schema(summary="Withdraw it", responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        services.withdraw_claim_link(actor=actor_of(request), name=username)
        return Response(status=204)


class Claims(APIView):
    @extend_schema(summary="Take over an imported author's history", request=NewClaim, responses={204: None})
    def post(self, request: Request) -> Response:
        services.claim_history(actor=actor_of(request), secret=NewClaim.parse(request.data)["code"])
        return Response(status=204)
