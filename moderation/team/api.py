from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.selectors import find_moderated_community
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from moderation.team import services
from moderation.team.selectors import invitations
from moderation.team.serializers import InvitedPage, Leaving, Offer, Permissions


class Moderator(APIView):
    @extend_schema(summary="Change a junior's permissions", request=Permissions, responses={204: None})
    def patch(self, request: Request, name: str, username: str) -> Response:
        typed = Permissions.parse(request.data)
        services.set_permissions(actor=actor_of(request), name=name, username=username, **typed)
        return Response(status=204)

    @extend_schema(summary="Remove a junior, or leave", parameters=[Leaving], responses={204: None})
    def delete(self, request: Request, name: str, username: str) -> Response:
        typed = Leaving.parse(request.query_params)
        services.dismiss(actor=actor_of(request), name=name, username=username, **typed)
        return Response(status=204)


class Invitations(APIView):
    @extend_schema(summary="Who is invited to the team", parameters=[PageQuery], responses=InvitedPage)
    def get(self, request: Request, name: str) -> Response:
        return _invited(request, community=find_moderated_community(actor_of(request), name))


class Invitation(APIView):
    @extend_schema(summary="Invite a moderator", request=Offer, responses={204: None})
    def put(self, request: Request, name: str, username: str) -> Response:
        services.invite(actor=actor_of(request), name=name, username=username, **Offer.parse(request.data))
        return Response(status=204)

    @extend_schema(summary="Withdraw it, or decline the caller's own", responses={204: None})
    def delete(self, request: Request, name: str, username: str) -> Response:
        services.end_invitation(actor=actor_of(request), name=name, username=username)
        return Response(status=204)


class Acceptance(APIView):
    @extend_schema(summary="Accept an invitation to the team", request=None, responses={204: None})
    def post(self, request: Request, name: str) -> Response:
        services.accept(actor=actor_of(request), name=name)
        return Response(status=204)


class MyInvitations(APIView):
    @extend_schema(summary="The teams that invite the caller", parameters=[PageQuery], responses=InvitedPage)
    def get(self, request: Request) -> Response:
        return _invited(request, user=actor_of(request))


def _invited(request: Request, **whose: object) -> Response:
    page = NEWEST.page(invitations(**whose), **PageQuery.parse(request.query_params))
    return Response(InvitedPage.of(page))
