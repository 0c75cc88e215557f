from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.models import Permission, TeamInvitation
from communities.selectors import find_moderated_community
from core.api.parsing import Input, KeywordField, PageQuery, Query
from core.api.schema import Output
from core.cursors import NEWEST
from moderation.team import services


class Offer(Input):
    permissions = serializers.ListField(
        child=KeywordField(Permission.values), required=False, help_text="By default, the caller's own."
    )


class Permissions(Input):
    permissions = serializers.ListField(child=KeywordField(Permission.values))


class Leaving(Query):
    abandon = serializers.BooleanField(default=False, help_text="The last moderator has to say so.")


class Invited(Output):
    community = serializers.CharField(source="community.name")
    username = serializers.CharField(source="user.username")
    inviter = serializers.CharField(source="inviter.username")
    permissions = serializers.ListField(child=serializers.CharField())
    createdAt = serializers.DateTimeField(source="created_at")


class InvitedPage(Output):
    items = Invited(many=True)
    after = serializers.CharField(allow_null=True)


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
    invitations = TeamInvitation.objects.filter(**whose).select_related("community", "user", "inviter")
    return Response(InvitedPage.of(NEWEST.page(invitations, **PageQuery.parse(request.query_params))))
