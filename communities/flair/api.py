from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.flair import serializers, services
from communities.selectors import find_community


class Templates(APIView):
    @extend_schema(summary="A community's flair", responses=serializers.FlairList)
    def get(self, request: Request, name: str) -> Response:
        return Response(serializers.FlairList.of(find_community(request.user, name).about))

    @extend_schema(
        summary="Add flair", request=serializers.NewFlair, responses={201: serializers.FlairTemplate}
    )
    def post(self, request: Request, name: str) -> Response:
        added = services.save_template(
            actor=actor_of(request), name=name, **serializers.NewFlair.parse(request.data)
        )
        return Response(serializers.FlairTemplate.of(added), status=201)


class Template(APIView):
    @extend_schema(
        summary="Change flair", request=serializers.FlairChange, responses=serializers.FlairTemplate
    )
    def patch(self, request: Request, name: str, flair_id: UUID) -> Response:
        changes = serializers.FlairChange.parse(request.data)
        changed = services.save_template(actor=actor_of(request), name=name, flair_id=flair_id, **changes)
        return Response(serializers.FlairTemplate.of(changed))

    @extend_schema(summary="Delete flair", responses={204: None})
    def delete(self, request: Request, name: str, flair_id: UUID) -> Response:
        services.delete_template(actor=actor_of(request), name=name, flair_id=flair_id)
        return Response(status=204)


class UserFlair(APIView):
    @extend_schema(summary="Set a user's flair", request=serializers.FlairChoice, responses={204: None})
    def put(self, request: Request, name: str, username: str) -> Response:
        choice = serializers.FlairChoice.parse(request.data)
        services.set_user_flair(actor=actor_of(request), name=name, username=username, **choice)
        return Response(status=204)

    @extend_schema(summary="Take it off", responses={204: None})
    def delete(self, request: Request, name: str, username: str) -> Response:
        services.set_user_flair(actor=actor_of(request), name=name, username=username, flair_id=None)
        return Response(status=204)
