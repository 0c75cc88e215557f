from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of, find_user
from articles.following.feed import feed
from articles.following.selectors import follower_count, follows_of, is_following
from articles.following.serializers import FollowedPage, FollowState
from articles.following.services import set_following
from articles.serializers import ArticlePage
from core.api.access import Personal
from core.api.parsing import PageQuery
from core.cursors import NEWEST


class Follow(APIView):
    @extend_schema(summary="How many follow a writer", responses=FollowState)
    def get(self, request: Request, username: str) -> Response:
        pk = find_user(username).pk
        return Response({"followers": follower_count(pk), "following": is_following(request.user, pk)})

    @extend_schema(summary="Follow them", request=None, responses={204: None})
    def put(self, request: Request, username: str) -> Response:
        set_following(actor=actor_of(request), username=username, following=True)
        return Response(status=204)

    @extend_schema(summary="Stop following them", responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        set_following(actor=actor_of(request), username=username, following=False)
        return Response(status=204)


class Feed(Personal):
    @extend_schema(
        summary="Articles by those whom the caller follows, newest first",
        parameters=[PageQuery],
        responses=ArticlePage,
    )
    def get(self, request: Request) -> Response:
        return Response(ArticlePage.of(feed(actor_of(request), **PageQuery.parse(request.query_params))))


class MyFollows(Personal):
    @extend_schema(summary="Whom the caller follows", parameters=[PageQuery], responses=FollowedPage)
    def get(self, request: Request) -> Response:
        page = NEWEST.page(follows_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(FollowedPage.of(page))
