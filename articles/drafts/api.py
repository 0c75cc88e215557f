from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.selectors import actor_of
from articles import rendering
from articles.drafts import serializers, services
from articles.drafts.selectors import BY_SAVE, drafts_of, find_draft, history, text_of
from core.api.access import Personal
from core.api.idempotency import created_response, idempotent
from core.api.parsing import PageQuery


class Drafts(Personal):
    @extend_schema(
        summary="The caller's drafts, last saved first",
        operation_id="drafts_list",
        parameters=[PageQuery],
        responses=serializers.DraftPage,
    )
    def get(self, request: Request) -> Response:
        page = BY_SAVE.page(drafts_of(actor_of(request)), **PageQuery.parse(request.query_params))
        return Response(serializers.DraftPage.of(page))

    @extend_schema(
        summary="Start a draft", request=serializers.NewDraft, responses={201: serializers.CreatedDraft}
    )
    @idempotent
    def post(self, request: Request) -> Response:
        draft = services.create_draft(actor=actor_of(request), **serializers.NewDraft.parse(request.data))
        return created_response(serializers.CreatedDraft.of(draft), f"/v1/drafts/{draft.pk}")


class Draft(Personal):
    @extend_schema(summary="Its text", parameters=[serializers.VersionQuery], responses=serializers.DraftText)
    def get(self, request: Request, draft_id: int) -> Response:
        query = serializers.VersionQuery.parse(request.query_params)
        return Response(serializers.DraftText.of(text_of(find_draft(actor_of(request), draft_id), **query)))

    @extend_schema(summary="Save a change", request=serializers.Save, responses=serializers.Saved)
    def patch(self, request: Request, draft_id: int) -> Response:
        change = serializers.Save.parse(request.data)
        return Response({"version": services.save(actor=actor_of(request), draft_id=draft_id, **change)})

    @extend_schema(summary="Delete it, with its history", responses={204: None})
    def delete(self, request: Request, draft_id: int) -> Response:
        services.delete_draft(actor=actor_of(request), draft_id=draft_id)
        return Response(status=204)


class Versions(Personal):
    @extend_schema(
        summary="Its versions, newest first", parameters=[PageQuery], responses=serializers.DraftVersionPage
    )
    def get(self, request: Request, draft_id: int) -> Response:
        page = history(find_draft(actor_of(request), draft_id), **PageQuery.parse(request.query_params))
        return Response(serializers.DraftVersionPage.of(page))


class Restoration(Personal):
    @extend_schema(
        summary="Bring a version back as the newest",
        request=serializers.Restoration,
        responses=serializers.Saved,
    )
    def post(self, request: Request, draft_id: int) -> Response:
        chosen = serializers.Restoration.parse(request.data)
        return Response({"version": services.restore(actor=actor_of(request), draft_id=draft_id, **chosen)})


class Preview(Personal):
    @extend_schema(
        summary="Render it", parameters=[serializers.VersionQuery], responses=serializers.DraftPreview
    )
    def get(self, request: Request, draft_id: int) -> Response:
        actor, query = actor_of(request), serializers.VersionQuery.parse(request.query_params)
        text = text_of(find_draft(actor, draft_id), **query)
        return Response(serializers.DraftPreview.of(rendering.preview(actor=actor, body=text.body)))
