from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.parsing import PageQuery
from core.web.pages import absolute
from moderation.automod import selectors, serializers, services


def _in_force(request: Request, name: str) -> Response:
    return Response(serializers.Automod.of(selectors.in_force(actor_of(request), name)))


class Automod(APIView):
    @extend_schema(summary="AutoModerator's config", responses=serializers.Automod)
    def get(self, request: Request, name: str) -> Response:
        return _in_force(request, name)

    @extend_schema(summary="Replace it", request=serializers.AutomodDraft, responses=serializers.Automod)
    def put(self, request: Request, name: str) -> Response:
        actor, draft = actor_of(request), serializers.AutomodDraft.parse(request.data)
        services.save_config(actor=actor, name=name, origin=absolute(request, ""), **draft)
        return _in_force(request, name)


class DryRun(APIView):
    @extend_schema(
        summary="Try a config on the last 1,000 items",
        request=serializers.AutomodDraft,
        responses=serializers.DryRun,
    )
    def post(self, request: Request, name: str) -> Response:
        actor, draft = actor_of(request), serializers.AutomodDraft.parse(request.data)
        result = services.try_config(actor=actor, name=name, origin=absolute(request, ""), **draft)
        return Response(serializers.DryRun.of(result))


class Revisions(APIView):
    @extend_schema(
        summary="The config's revisions",
        operation_id="automod_revisions_list",
        parameters=[PageQuery],
        responses=serializers.RevisionPage,
    )
    def get(self, request: Request, name: str) -> Response:
        page = selectors.history(actor_of(request), name, **PageQuery.parse(request.query_params))
        return Response(serializers.RevisionPage.of(page))


class Revision(APIView):
    @extend_schema(summary="One revision", responses=serializers.Revision)
    def get(self, request: Request, name: str, revision_id: int) -> Response:
        return Response(
            serializers.Revision.of(selectors.find_revision(actor_of(request), name, revision_id))
        )


class Restoration(APIView):
    @extend_schema(summary="Go back to a revision", request=None, responses=serializers.Automod)
    def post(self, request: Request, name: str, revision_id: int) -> Response:
        actor, origin = actor_of(request), absolute(request, "")
        services.restore_revision(actor=actor, name=name, revision_id=revision_id, origin=origin)
        return _in_force(request, name)
