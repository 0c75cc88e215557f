from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from search.allowance import spend_a_search
from search.selectors import find, suggested_communities
from search.serializers import SearchPage, SearchQuery, Suggestions, WordsQuery


class Search(APIView):
    @extend_schema(
        summary="Search posts, comments or communities", parameters=[SearchQuery], responses=SearchPage
    )
    def get(self, request: Request) -> Response:
        spend_a_search(request)
        return Response(SearchPage.of(find(request.user, **SearchQuery.parse(request.query_params))))


class Completion(APIView):
    @extend_schema(summary="Complete a community's name", parameters=[WordsQuery], responses=Suggestions)
    def get(self, request: Request) -> Response:
        spend_a_search(request)
        found = suggested_communities(request.user, WordsQuery.parse(request.query_params)["q"])
        return Response(Suggestions.of({"communities": found}))
