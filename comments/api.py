from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from comments import serializers, services
from comments.selectors import shown_comment, shown_when_written
from comments.threads.selectors import read_thread
from comments.threads.tree import Part
from communities.standing import standing_of
from core.api.idempotency import created_response, idempotent
from core.ids import Kind
from posts.selectors import find_post
from posts.serializers import NewBody


class Thread(APIView):
    @extend_schema(
        summary="A post's comments", parameters=[serializers.TreeQuery], responses=serializers.Tree
    )
    def get(self, request: Request, post_id: int) -> Response:
        post = find_post(request.user, post_id)
        query = serializers.TreeQuery.parse(request.query_params)
        parent = query.pop("parent_id") or post.thing_id
        if parent.kind == Kind.POST and parent != post.thing_id:
            raise ValidationError({"parent_id": _("That is not a comment on this post.")})
        part = Part(parent_id=parent.pk if parent.kind == Kind.COMMENT else None, **query)
        thread = read_thread(post, part, standing_of(request.user), serializers.JSON)
        return Response(serializers.Tree.of(thread))

    @extend_schema(
        summary="Comment or reply", request=serializers.NewComment, responses={201: serializers.Comment}
    )
    @idempotent
    def post(self, request: Request, post_id: int) -> Response:
        actor = actor_of(request)
        comment = services.create_comment(
            actor=actor, post_id=post_id, **serializers.NewComment.parse(request.data)
        )
        shown = serializers.Comment.of(shown_when_written(actor, comment))
        return created_response(shown, f"/v1/comments/{comment.thing_id}")


class Comment(APIView):
    @extend_schema(summary="A comment", responses=serializers.Comment)
    def get(self, request: Request, comment_id: int) -> Response:
        return Response(serializers.Comment.of(shown_comment(request.user, comment_id)))

    @extend_schema(summary="Edit its text", request=NewBody, responses=serializers.Comment)
    def put(self, request: Request, comment_id: int) -> Response:
        services.edit_comment(actor=actor_of(request), comment_id=comment_id, **NewBody.parse(request.data))
        return self.get(request, comment_id)

    @extend_schema(summary="Delete it", responses={204: None})
    def delete(self, request: Request, comment_id: int) -> Response:
        services.delete_comment(actor=actor_of(request), comment_id=comment_id)
        return Response(status=204)
