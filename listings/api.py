from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of, find_user
from comments.selectors import comments_by
from comments.serializers import CommentPage
from core.api.parsing import PageQuery
from listings.mixed import activity, shelved
from listings.scopes import Scope, feed_scope, named_scope
from listings.selectors import listing
from listings.serializers import FlairQuery, ItemPage, ListingQuery
from posts.api import Submission
from posts.cards import JSON_CARDS
from posts.selectors import posts_by
from posts.serializers import PostPage
from votes.models import Shelf


class CommunityPosts(Submission):
    @extend_schema(summary="A community's posts", parameters=[ListingQuery, FlairQuery], responses=PostPage)
    def get(self, request: Request, name: str) -> Response:
        """`name` can also be `a+b`, `all` or `popular`."""
        return _listing(request, named_scope(request.user, name, **FlairQuery.parse(request.query_params)))


class Feed(APIView):
    @extend_schema(summary="Home, or popular when logged out", parameters=[ListingQuery], responses=PostPage)
    def get(self, request: Request) -> Response:
        return _listing(request, feed_scope(request.user))


class UserPosts(APIView):
    @extend_schema(summary="A user's posts, newest first", parameters=[PageQuery], responses=PostPage)
    def get(self, request: Request, username: str) -> Response:
        page = posts_by(find_user(username), request.user, **PageQuery.parse(request.query_params))
        return Response(PostPage.of(page))


class UserComments(APIView):
    @extend_schema(summary="A user's comments, newest first", parameters=[PageQuery], responses=CommentPage)
    def get(self, request: Request, username: str) -> Response:
        page = comments_by(find_user(username), request.user, **PageQuery.parse(request.query_params))
        return Response(CommentPage.of(page))


class UserActivity(APIView):
    @extend_schema(
        summary="A user's posts and comments, newest first", parameters=[PageQuery], responses=ItemPage
    )
    def get(self, request: Request, username: str) -> Response:
        page = activity(find_user(username), request.user, **PageQuery.parse(request.query_params))
        return Response(ItemPage.of(page))


class Bookmarks(APIView):
    @extend_schema(
        summary="What the caller has put here, latest first", parameters=[PageQuery], responses=ItemPage
    )
    def get(self, request: Request, shelf: Shelf) -> Response:
        return Response(
            ItemPage.of(shelved(actor_of(request), shelf, **PageQuery.parse(request.query_params)))
        )


def _listing(request: Request, scope: Scope) -> Response:
    page = listing(request.user, scope, JSON_CARDS, **ListingQuery.parse(request.query_params))
    return Response({"posts": page.items, "after": page.after})
