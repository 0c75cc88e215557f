from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of, find_user
from articles import serializers
from articles.claps import clap, claps_on
from articles.selectors import articles_by, find_article
from core.api.parsing import PageQuery
from posts.selectors import as_shown_to


class Article(APIView):
    @extend_schema(summary="An article's post, with its opening", responses=serializers.Article)
    def get(self, request: Request, post_id: int) -> Response:
        [post] = as_shown_to(request.user, [find_article(request.user, post_id)])
        return Response(serializers.Article.of(post))


class Claps(APIView):
    @extend_schema(summary="Its claps", responses=serializers.Claps)
    def get(self, request: Request, post_id: int) -> Response:
        return Response(serializers.Claps.of(claps_on(find_article(request.user, post_id), request.user)))

    @extend_schema(summary="Clap for it", request=serializers.NewClaps, responses=serializers.Claps)
    def put(self, request: Request, post_id: int) -> Response:
        claps = clap(actor=actor_of(request), post_id=post_id, **serializers.NewClaps.parse(request.data))
        return Response(serializers.Claps.of(claps))


class UserArticles(APIView):
    @extend_schema(
        summary="A writer's articles, newest first", parameters=[PageQuery], responses=serializers.ArticlePage
    )
    def get(self, request: Request, username: str) -> Response:
        page = articles_by(find_user(username), request.user, **PageQuery.parse(request.query_params))
        return Response(serializers.ArticlePage.of(page))
