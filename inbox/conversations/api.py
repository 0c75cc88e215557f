from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.selectors import actor_of
from core.api.access import Personal
from core.api.idempotency import created_response, idempotent
from core.api.parsing import PageQuery
from inbox import serializers
from inbox.conversations import services
from inbox.conversations.selectors import conversations_of, find_conversation, messages_in
from inbox.shown import ShownMessage
from posts.serializers import NewBody


class Messages(Personal):
    @extend_schema(
        summary="Send a private message", request=serializers.NewMessage, responses={201: serializers.Message}
    )
    @idempotent
    def post(self, request: Request) -> Response:
        return _sent(services.write_to(actor=actor_of(request), **serializers.NewMessage.parse(request.data)))


class Conversations(Personal):
    @extend_schema(
        summary="The caller's conversations, latest first",
        parameters=[PageQuery],
        responses=serializers.ConversationPage,
    )
    def get(self, request: Request) -> Response:
        page = conversations_of(actor_of(request), **PageQuery.parse(request.query_params))
        return Response(serializers.ConversationPage.of(page))


class Conversation(Personal):
    @extend_schema(summary="Delete the caller's side of a conversation", responses={204: None})
    def delete(self, request: Request, conversation_id: int) -> Response:
        services.delete_conversation(actor=actor_of(request), conversation_id=conversation_id)
        return Response(status=204)


class ConversationMessages(Personal):
    @extend_schema(
        summary="Its messages, newest first", parameters=[PageQuery], responses=serializers.MessagePage
    )
    def get(self, request: Request, conversation_id: int) -> Response:
        conversation = find_conversation(actor_of(request), conversation_id)
        page = messages_in(conversation, **PageQuery.parse(request.query_params))
        return Response(serializers.MessagePage.of(page))

    @extend_schema(summary="Answer in it", request=NewBody, responses={201: serializers.Message})
    @idempotent
    def post(self, request: Request, conversation_id: int) -> Response:
        actor, body = actor_of(request), NewBody.parse(request.data)
        return _sent(services.write_in(actor=actor, conversation_id=conversation_id, **body))


class ConversationRead(Personal):
    @extend_schema(summary="Mark its messages as read", request=None, responses={204: None})
    def put(self, request: Request, conversation_id: int) -> Response:
        services.mark_conversation_read(actor=actor_of(request), conversation_id=conversation_id)
        return Response(status=204)


def _sent(message: ShownMessage) -> Response:
    location = f"/v1/conversations/{message.conversation_id}/messages"
    return created_response(serializers.Message.of(message), location)
