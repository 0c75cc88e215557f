from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.selectors import actor_of
from core.api.parsing import Input
from core.api.schema import Output
from interop.setup.services import load


class RedditSetup(Input):
    rules = serializers.JSONField(required=False, help_text="What Reddit's `about/rules.json` answers.")
    postFlair = serializers.JSONField(source="post_flair", required=False, help_text="Its `link_flair_v2`.")
    userFlair = serializers.JSONField(source="user_flair", required=False, help_text="Its `user_flair_v2`.")


class LoadedSetup(Output):
    rules = serializers.IntegerField()
    postFlair = serializers.IntegerField(source="post_flair")
    userFlair = serializers.IntegerField(source="user_flair")
    skipped = serializers.ListField(child=serializers.CharField(), help_text="Which templates, and why.")


class FromReddit(APIView):
    @extend_schema(summary="Load rules and flair from Reddit", request=RedditSetup, responses=LoadedSetup)
    def post(self, request: Request, name: str) -> Response:
        return Response(
            LoadedSetup.of(load(actor=actor_of(request), name=name, **RedditSetup.parse(request.data)))
        )
