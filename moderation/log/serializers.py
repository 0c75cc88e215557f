from rest_framework import serializers

from communities.models import ModAction
from core.api.parsing import KeywordField, PageQuery, TextField
from core.api.schema import Output, PageOutput


class LogQuery(PageQuery):
    action = KeywordField(ModAction.values, default=None)
    moderator = TextField(default="", help_text="A username.")


class LogEntry(Output):
    action = serializers.ChoiceField(ModAction.values)
    moderator = serializers.CharField()
    targetUser = serializers.CharField(source="target_user", allow_null=True)
    targetId = serializers.CharField(source="target_thing", help_text="A post or comment id, or empty.")
    details = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")


class LogPage(PageOutput):
    items = LogEntry(many=True)
