from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from communities.models import Permission
from communities.selectors import find_moderated_community
from moderation.screening import services
from moderation.screening.selectors import settings_of
from moderation.screening.serializers import ScreeningChange, ScreeningSettings
from moderation.screening.states import states


class Screening(APIView):
    @extend_schema(summary="How a community is screened for spam and toxicity", responses=ScreeningSettings)
    def get(self, request: Request, name: str) -> Response:
        chosen = settings_of(find_moderated_community(actor_of(request), name, Permission.CONFIG).pk)
        merged = {screen: chosen[screen]._asdict() | state._asdict() for screen, state in states().items()}
        return Response(ScreeningSettings.of(merged))

    @extend_schema(summary="Tune its screens", request=ScreeningChange, responses=ScreeningSettings)
    def patch(self, request: Request, name: str) -> Response:
        services.tune(actor=actor_of(request), name=name, changes=ScreeningChange.parse(request.data))
        return self.get(request, name)
