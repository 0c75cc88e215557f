from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.selectors import find_community
from core.api.idempotency import created_response, idempotent
from core.cursors import Page
from posts import serializers, services
from posts.authorship import preview
from posts.polls import vote_in_poll
from posts.selectors import earlier_posts_of, shown_post
from posts.submission.services import create_post


class Submission(APIView):
    """The writing half of a community's posts; `listings` adds the reading half."""

    @extend_schema(
        summary="Create a post",
        description="",
        request=serializers.NewPost,
        responses={201: serializers.Post},
    )
    @idempotent
    def post(self, request: Request, name: str) -> Response:
        actor = actor_of(request)
        post = create_post(actor=actor, community=name, **serializers.NewPost.parse(request.data))
        return created_response(serializers.Post.of(shown_post(actor, post.pk)), f"/v1/posts/{post.thing_id}")


class Post(APIView):
    @extend_schema(summary="A post", responses=serializers.Post)
    def get(self, request: Request, post_id: int) -> Response:
        return Response(serializers.Post.of(shown_post(request.user, post_id)))

    @extend_schema(
        summary="Edit its text, flair or marks", request=serializers.PostChange, responses=serializers.Post
    )
    def patch(self, request: Request, post_id: int) -> Response:
        services.edit_post(
            actor=actor_of(request), post_id=post_id, **serializers.PostChange.parse(request.data)
        )
        return self.get(request, post_id)

    @extend_schema(summary="Delete it", responses={204: None})
    def delete(self, request: Request, post_id: int) -> Response:
        services.delete_post(actor=actor_of(request), post_id=post_id)
        return Response(status=204)


class PollVote(APIView):
    @extend_schema(summary="Vote in a poll, once", request=serializers.PollChoice, responses={204: None})
    def put(self, request: Request, post_id: int) -> Response:
        vote_in_poll(actor=actor_of(request), post_id=post_id, **serializers.PollChoice.parse(request.data))
        return Response(status=204)


class Duplicates(APIView):
    @extend_schema(
        summary="The latest posts of a link",
        parameters=[serializers.LinkQuery],
        responses=serializers.PostPage,
    )
    def get(self, request: Request, name: str) -> Response:
        community, query = (
            find_community(request.user, name),
            serializers.LinkQuery.parse(request.query_params),
        )
        return Response(
            serializers.PostPage.of(Page(earlier_posts_of(query["url"], community, request.user), None))
        )


class Preview(APIView):
    @extend_schema(summary="Render Markdown", request=serializers.NewBody, responses=serializers.Rendered)
    def post(self, request: Request) -> Response:
        return Response(
            {"bodyHtml": preview(actor=actor_of(request), **serializers.NewBody.parse(request.data))}
        )
