from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of, find_user
from communities.models import Permission, Sanction
from communities.restrictions import in_force
from communities.selectors import find_moderated_community
from core.api.parsing import PageQuery
from core.cursors import NEWEST
from moderation.people import joining, notes, sanctions, serializers
from moderation.people.history import history_of


class Restrictions(APIView):
    @extend_schema(summary="Those in force", parameters=[PageQuery], responses=serializers.RestrictionPage)
    def get(self, request: Request, name: str, kind: Sanction) -> Response:
        rows = in_force(kind).filter(community=find_moderated_community(actor_of(request), name))
        return Response(
            serializers.RestrictionPage.of(NEWEST.page(rows, **PageQuery.parse(request.query_params)))
        )


class Restriction(APIView):
    @extend_schema(summary="Impose or change it", request=serializers.Terms, responses={204: None})
    def put(self, request: Request, username: str, kind: Sanction, name: str | None = None) -> Response:
        terms = serializers.Terms.parse(request.data)
        sanctions.impose(actor=actor_of(request), name=name, username=username, kind=kind, **terms)
        return Response(status=204)

    @extend_schema(summary="Lift it", responses={204: None})
    def delete(self, request: Request, username: str, kind: Sanction, name: str | None = None) -> Response:
        sanctions.lift(actor=actor_of(request), name=name, username=username, kind=kind)
        return Response(status=204)


class History(APIView):
    @extend_schema(summary="A person's record in a community", responses=serializers.History)
    def get(self, request: Request, name: str, username: str) -> Response:
        community = find_moderated_community(actor_of(request), name)
        return Response(serializers.History.of(history_of(find_user(username), community.pk)))


class Notes(APIView):
    @extend_schema(
        summary="The team's notes on a person", parameters=[PageQuery], responses=serializers.NotePage
    )
    def get(self, request: Request, name: str, username: str) -> Response:
        community = find_moderated_community(actor_of(request), name)
        page = NEWEST.page(
            notes.notes_on(find_user(username), community), **PageQuery.parse(request.query_params)
        )
        return Response(serializers.NotePage.of(page))

    @extend_schema(summary="Add one", request=serializers.NewNote, responses={201: serializers.Note})
    def post(self, request: Request, name: str, username: str) -> Response:
        typed = serializers.NewNote.parse(request.data)
        note = notes.add_note(actor=actor_of(request), name=name, username=username, **typed)
        return Response(serializers.Note.of(note), status=201)


class Note(APIView):
    @extend_schema(summary="Delete a note", responses={204: None})
    def delete(self, request: Request, name: str, username: str, note_id: int) -> Response:
        notes.delete_note(actor=actor_of(request), name=name, username=username, note_id=note_id)
        return Response(status=204)


class JoinRequests(APIView):
    @extend_schema(summary="Who asks to join", parameters=[PageQuery], responses=serializers.JoinRequestPage)
    def get(self, request: Request, name: str) -> Response:
        community = find_moderated_community(actor_of(request), name, Permission.USERS)
        rows = joining.waiting_requests().filter(community=community)
        return Response(
            serializers.JoinRequestPage.of(NEWEST.page(rows, **PageQuery.parse(request.query_params)))
        )

    @extend_schema(summary="Ask to join", request=serializers.Plea, responses={201: None})
    def post(self, request: Request, name: str) -> Response:
        joining.ask_to_join(actor=actor_of(request), name=name, **serializers.Plea.parse(request.data))
        return Response(status=201)


@extend_schema(request=None, responses={204: None})
class JoinRequest(APIView):
    def put(self, request: Request, name: str, username: str) -> Response:
        """Approve a request to join."""
        joining.answer_request(actor=actor_of(request), name=name, username=username, approve=True)
        return Response(status=204)

    def delete(self, request: Request, name: str, username: str) -> Response:
        """Decline it."""
        joining.answer_request(actor=actor_of(request), name=name, username=username, approve=False)
        return Response(status=204)
