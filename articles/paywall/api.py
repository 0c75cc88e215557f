from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from articles.paywall import members
from articles.paywall.gate import admit
from articles.paywall.readers import reader_of
from articles.paywall.serializers import MembershipState, MembershipTerm, RestOfArticle
from core.api.access import Personal


class Rest(APIView):
    @extend_schema(summary="The text after the opening", responses=RestOfArticle)
    def get(self, request: Request, post_id: int) -> Response:
        """A metered article counts against the caller's free ones, and past those the answer is 402."""
        response = Response(RestOfArticle.of(admit(reader := reader_of(request), post_id)))
        reader.remembered_by(response)
        return response


class Membership(Personal):
    @extend_schema(summary="Whether they are a member (themselves, or staff)", responses=MembershipState)
    def get(self, request: Request, username: str) -> Response:
        member = members.membership_of(actor=actor_of(request), username=username)
        return Response(MembershipState.of({"member": bool(member), "until": member and member.until}))

    @extend_schema(summary="Make them a member (staff)", request=MembershipTerm, responses={204: None})
    def put(self, request: Request, username: str) -> Response:
        members.grant(actor=actor_of(request), username=username, **MembershipTerm.parse(request.data))
        return Response(status=204)

    @extend_schema(summary="End their membership (staff)", responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        members.end(actor=actor_of(request), username=username)
        return Response(status=204)
