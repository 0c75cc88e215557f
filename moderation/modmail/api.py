from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.models import Permission
from communities.selectors import find_moderated_community
from core.api.idempotency import created_response, idempotent
from core.api.parsing import PageQuery
from moderation.modmail import selectors, serializers, services
from moderation.modmail.models import Thread


class TeamInbox(APIView):
    @extend_schema(
        summary="The modmail of all the caller's communities",
        operation_id="modmailList",
        parameters=[serializers.ModmailQuery],
        responses=serializers.ModmailPage,
    )
    def get(self, request: Request) -> Response:
        return _team_inbox(request, None)


class CommunityInbox(APIView):
    @extend_schema(
        summary="A community's modmail",
        parameters=[serializers.ModmailQuery],
        responses=serializers.ModmailPage,
    )
    def get(self, request: Request, name: str) -> Response:
        return _team_inbox(request, name)

    @extend_schema(
        summary="Write to its moderators",
        request=serializers.NewModmail,
        responses={201: serializers.Modmail},
    )
    @idempotent
    def post(self, request: Request, name: str) -> Response:
        typed = serializers.NewModmail.parse(request.data)
        return _created(services.write_to_team(actor=actor_of(request), name=name, **typed), for_team=False)


class Outbox(APIView):
    @extend_schema(
        summary="Write as its moderators",
        request=serializers.NewTeamMail,
        responses={201: serializers.Modmail},
    )
    @idempotent
    def post(self, request: Request, name: str) -> Response:
        typed = serializers.NewTeamMail.parse(request.data)
        return _created(services.write_as_team(actor=actor_of(request), name=name, **typed), for_team=True)


class MyModmail(APIView):
    @extend_schema(
        summary="The caller's conversations with moderators",
        parameters=[PageQuery],
        responses=serializers.ModmailPage,
    )
    def get(self, request: Request) -> Response:
        threads, query = selectors.own_threads(actor_of(request)), PageQuery.parse(request.query_params)
        return Response(serializers.ModmailPage.of(selectors.thread_page(threads, for_team=False, **query)))


class Conversation(APIView):
    @extend_schema(summary="A modmail conversation", responses=serializers.Modmail)
    def get(self, request: Request, thread_id: int) -> Response:
        thread = selectors.find_thread(actor := actor_of(request), thread_id)
        [shown] = selectors.threads_shown([thread], for_team=selectors.is_on_team(actor, thread))
        return Response(serializers.Modmail.of(shown))


class Messages(APIView):
    @extend_schema(
        summary="Its messages, latest first", parameters=[PageQuery], responses=serializers.MailPage
    )
    def get(self, request: Request, thread_id: int) -> Response:
        thread = selectors.find_thread(actor := actor_of(request), thread_id)
        query = PageQuery.parse(request.query_params)
        page = selectors.mails_of(thread, for_team=selectors.is_on_team(actor, thread), **query)
        return Response(serializers.MailPage.of(page))

    @extend_schema(
        summary="Answer, or add a note", request=serializers.Answer, responses={201: serializers.Mail}
    )
    @idempotent
    def post(self, request: Request, thread_id: int) -> Response:
        mail = services.answer(
            actor=actor_of(request), thread_id=thread_id, **serializers.Answer.parse(request.data)
        )
        shown = serializers.Mail.of(selectors.show_mail(mail, for_team=True))
        return created_response(shown, f"/v1/modmail/{thread_id}/messages")


@extend_schema(request=None, responses={204: None})
class Archive(APIView):
    def put(self, request: Request, thread_id: int) -> Response:
        """Archive a conversation."""
        services.set_archived(actor=actor_of(request), thread_id=thread_id, archived=True)
        return Response(status=204)

    def delete(self, request: Request, thread_id: int) -> Response:
        """Bring it back."""
        services.set_archived(actor=actor_of(request), thread_id=thread_id, archived=False)
        return Response(status=204)


def _team_inbox(request: Request, name: str | None) -> Response:
    actor, query = actor_of(request), serializers.ModmailQuery.parse(request.query_params)
    community = find_moderated_community(actor, name, Permission.MAIL) if name else None
    threads = selectors.team_threads(actor, community, query.pop("state"))
    return Response(serializers.ModmailPage.of(selectors.thread_page(threads, for_team=True, **query)))


def _created(thread: Thread, *, for_team: bool) -> Response:
    [shown] = selectors.threads_shown([thread], for_team=for_team)
    return created_response(serializers.Modmail.of(shown), f"/v1/modmail/{thread.pk}")
