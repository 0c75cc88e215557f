from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.selectors import find_community
from core.api.parsing import PageQuery
from core.web.pages import absolute
from moderation.wiki import selectors, serializers, services


class Pages(APIView):
    @extend_schema(
        summary="A wiki's pages",
        operation_id="wiki_pages_list",
        parameters=[PageQuery],
        responses=serializers.WikiPageList,
    )
    def get(self, request: Request, name: str) -> Response:
        query = PageQuery.parse(request.query_params)
        pages = selectors.some_pages_of(find_community(request.user, name), **query)
        return Response(serializers.WikiPageList.of(pages))


class Page(APIView):
    @extend_schema(summary="A page", parameters=[serializers.VersionQuery], responses=serializers.WikiPage)
    def get(self, request: Request, name: str, page: str) -> Response:
        query = serializers.VersionQuery.parse(request.query_params)
        version = selectors.find_version(find_community(request.user, name), page, **query)
        return Response(serializers.WikiPage.of(version))

    @extend_schema(summary="Create or edit it", request=serializers.WikiEdit, responses=serializers.WikiPage)
    def put(self, request: Request, name: str, page: str) -> Response:
        actor, edit = actor_of(request), serializers.WikiEdit.parse(request.data)
        version = services.save_page(actor=actor, name=name, page=page, origin=absolute(request, ""), **edit)
        return Response(serializers.WikiPage.of(version))

    @extend_schema(
        summary="Choose who can read it", request=serializers.WikiSettings, responses=serializers.WikiPage
    )
    def patch(self, request: Request, name: str, page: str) -> Response:
        actor, chosen = actor_of(request), serializers.WikiSettings.parse(request.data)
        return Response(
            serializers.WikiPage.of(services.arrange_page(actor=actor, name=name, page=page, **chosen))
        )


class Revisions(APIView):
    @extend_schema(
        summary="A wiki's revisions",
        parameters=[serializers.HistoryQuery],
        responses=serializers.WikiRevisionList,
    )
    def get(self, request: Request, name: str) -> Response:
        query = serializers.HistoryQuery.parse(request.query_params)
        changes = selectors.history(find_community(request.user, name), **query)
        return Response(serializers.WikiRevisionList.of(changes))


class Reverts(APIView):
    @extend_schema(
        summary="Go back to a revision", request=serializers.WikiRevert, responses=serializers.WikiPage
    )
    def post(self, request: Request, name: str) -> Response:
        actor, chosen = actor_of(request), serializers.WikiRevert.parse(request.data)
        version = services.revert_page(actor=actor, name=name, origin=absolute(request, ""), **chosen)
        return Response(serializers.WikiPage.of(version))
