from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities import roles, selectors, serializers, services, subscriptions
from communities.models import Role
from core.api.idempotency import created_response, idempotent
from core.api.parsing import PageQuery
from core.cursors import NEWEST


class Communities(APIView):
    @extend_schema(
        summary="The directory, largest first",
        operation_id="communitiesList",
        parameters=[serializers.DirectoryQuery],
        responses=serializers.CommunityPage,
    )
    def get(self, request: Request) -> Response:
        page = selectors.directory(request.user, **serializers.DirectoryQuery.parse(request.query_params))
        return Response(serializers.CommunityPage.of(page))

    @extend_schema(
        summary="Create a community", request=serializers.NewCommunity, responses={201: serializers.Community}
    )
    @idempotent
    def post(self, request: Request) -> Response:
        community = services.create_community(
            actor=actor_of(request), **serializers.NewCommunity.parse(request.data)
        )
        return created_response(serializers.Community.of(community), f"/v1/communities/{community.name}")


class Community(APIView):
    @extend_schema(summary="A community", responses=serializers.Community)
    def get(self, request: Request, name: str) -> Response:
        return Response(serializers.Community.of(selectors.find_community(request.user, name)))

    @extend_schema(
        summary="Change its settings", request=serializers.CommunityChange, responses=serializers.Community
    )
    def patch(self, request: Request, name: str) -> Response:
        changes = serializers.CommunityChange.parse(request.data)
        community = services.update_community(actor=actor_of(request), name=name, **changes)
        return Response(serializers.Community.of(community))


@extend_schema(request=None, responses={204: None})
class Subscription(APIView):
    def put(self, request: Request, name: str) -> Response:
        """Subscribe."""
        subscriptions.subscribe(actor=actor_of(request), name=name)
        return Response(status=204)

    def delete(self, request: Request, name: str) -> Response:
        """Unsubscribe."""
        subscriptions.unsubscribe(actor=actor_of(request), name=name)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Mute(APIView):
    def put(self, request: Request, name: str) -> Response:
        """Leave it out of home, popular and all."""
        subscriptions.set_muted(actor=actor_of(request), name=name, muted=True)
        return Response(status=204)

    def delete(self, request: Request, name: str) -> Response:
        """Unmute it."""
        subscriptions.set_muted(actor=actor_of(request), name=name, muted=False)
        return Response(status=204)


class MyMutes(APIView):
    @extend_schema(summary="What the caller mutes", parameters=[PageQuery], responses=serializers.MutePage)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(selectors.mutes_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.MutePage.of(page))


class Moderators(APIView):
    @extend_schema(
        summary="Its moderators, junior first", parameters=[PageQuery], responses=serializers.ModeratorPage
    )
    def get(self, request: Request, name: str) -> Response:
        team = selectors.members(selectors.find_community(request.user, name), Role.MODERATOR)
        return Response(
            serializers.ModeratorPage.of(NEWEST.page(team, **PageQuery.parse(request.query_params)))
        )


class Members(APIView):
    @extend_schema(summary="Its approved users", parameters=[PageQuery], responses=serializers.MemberPage)
    def get(self, request: Request, name: str) -> Response:
        approved = selectors.members(
            selectors.find_moderated_community(actor_of(request), name), Role.APPROVED
        )
        return Response(
            serializers.MemberPage.of(NEWEST.page(approved, **PageQuery.parse(request.query_params)))
        )


@extend_schema(request=None, responses={204: None})
class Member(APIView):
    def put(self, request: Request, name: str, username: str) -> Response:
        """Approve a user."""
        roles.approve_user(actor=actor_of(request), name=name, username=username)
        return Response(status=204)

    def delete(self, request: Request, name: str, username: str) -> Response:
        """Withdraw a user's approval."""
        roles.unapprove_user(actor=actor_of(request), name=name, username=username)
        return Response(status=204)
