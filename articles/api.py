from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of, find_user
from articles import serializers
from articles.claps import clap, claps_on
from articles.drafts.serializers import Publication
from articles.publishing import Choices, publish_draft, unpublish
from articles.selectors import articles_by, find_article
from core.api.idempotency import created_response, idempotent
from core.api.parsing import PageQuery
from core.web.pages import absolute
from posts.selectors import as_shown_to


class Publishing(APIView):
    @extend_schema(
        summary="Publish it, or publish it again",
        request=serializers.NewPublication,
        responses={200: Publication, 201: Publication},
    )
    @idempotent
    def post(self, request: Request, draft_id: int) -> Response:
        choices = Choices(absolute(request, ""), **serializers.NewPublication.parse(request.data))
        article, was_published = publish_draft(actor=actor_of(request), draft_id=draft_id, choices=choices)
        answer = Publication.of(article)
        return Response(answer) if was_published else created_response(answer, f"/v1/articles/{article}")

    @extend_schema(summary="Unpublish it", responses={204: None})
    def delete(self, request: Request, draft_id: int) -> Response:
        unpublish(actor=actor_of(request), draft_id=draft_id)
        return Response(status=204)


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
