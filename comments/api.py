from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from comments import serializers, services, things
from comments.selectors import shown_comment, shown_when_written
from comments.thread import read_thread
from comments.tree import Part
from communities.standing import standing_of
from core.api.idempotency import created_response, idempotent
from core.ids import Kind, ThingId
from posts.selectors import find_post
from posts.serializers import NewBody
from votes.models import Shelf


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


class Vote(APIView):
    @extend_schema(summary="Vote on a post or comment", request=serializers.NewVote, responses={204: None})
    def put(self, request: Request, thing_id: ThingId) -> Response:
        things.vote(actor=actor_of(request), thing_id=thing_id, **serializers.NewVote.parse(request.data))
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Save(APIView):
    def put(self, request: Request, thing_id: ThingId) -> Response:
        """Save a post or comment."""
        things.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.SAVED, marked=True)
        return Response(status=204)

    def delete(self, request: Request, thing_id: ThingId) -> Response:
        """Unsave it."""
        things.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.SAVED, marked=False)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Mute(APIView):
    def put(self, request: Request, thing_id: ThingId) -> Response:
        """Hear of no more replies to one of the caller's posts or comments."""
        things.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.MUTED, marked=True)
        return Response(status=204)

    def delete(self, request: Request, thing_id: ThingId) -> Response:
        """Hear of them again."""
        things.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.MUTED, marked=False)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Hide(APIView):
    def put(self, request: Request, post_id: int) -> Response:
        """Hide a post from the caller's listings."""
        return self._set(request, post_id, marked=True)

    def delete(self, request: Request, post_id: int) -> Response:
        """Show it again."""
        return self._set(request, post_id, marked=False)

    def _set(self, request: Request, post_id: int, *, marked: bool) -> Response:
        thing_id = ThingId(Kind.POST, post_id)
        things.bookmark(actor=actor_of(request), thing_id=thing_id, shelf=Shelf.HIDDEN, marked=marked)
        return Response(status=204)
