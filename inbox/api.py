from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.selectors import actor_of
from core.api.access import Personal
from inbox import serializers, services
from inbox.mail.choices import choose_mail, mailed_types
from inbox.selectors import inbox_of


class Inbox(Personal):
    @extend_schema(
        summary="The caller's notices, newest first",
        parameters=[serializers.InboxQuery],
        responses=serializers.Inbox,
    )
    def get(self, request: Request) -> Response:
        page = inbox_of(actor_of(request), **serializers.InboxQuery.parse(request.query_params))
        return Response(serializers.Inbox.of(page))


class AllRead(Personal):
    @extend_schema(
        operation_id="inbox_read_all",
        summary="Mark all as read",
        request=serializers.Reading,
        responses={204: None},
    )
    def put(self, request: Request) -> Response:
        services.mark_all_read(actor=actor_of(request), **serializers.Reading.parse(request.data))
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class Read(Personal):
    def put(self, request: Request, notice_id: int) -> Response:
        """Mark a notice as read."""
        services.mark(actor=actor_of(request), notice_id=notice_id, read=True)
        return Response(status=204)

    def delete(self, request: Request, notice_id: int) -> Response:
        """Mark it as unread."""
        services.mark(actor=actor_of(request), notice_id=notice_id, read=False)
        return Response(status=204)


class MyNotices(Personal):
    @extend_schema(summary="Which notices the caller gets by email", responses=serializers.MailChoice)
    def get(self, request: Request) -> Response:
        return Response({"email": mailed_types(actor_of(request))})

    @extend_schema(summary="Choose them", request=serializers.MailChoice, responses=serializers.MailChoice)
    def put(self, request: Request) -> Response:
        choose_mail(actor=actor_of(request), **serializers.MailChoice.parse(request.data))
        return self.get(request)
