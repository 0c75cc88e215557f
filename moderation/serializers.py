from rest_framework import serializers

from communities.models import ModAction
from core.api.parsing import Input, TextField
from core.api.schema import Output


class Decision(Input):
    reason = TextField(required=False)


class LogEntry(Output):
    action = serializers.ChoiceField(ModAction.values)
    moderator = serializers.CharField(source="actor.display_name")
    targetUser = serializers.CharField(source="target_user.display_name", allow_null=True)
    targetId = serializers.CharField(source="target_thing", help_text="A post or comment id, or empty.")
    details = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")


class LogPage(Output):
    items = LogEntry(many=True)
    after = serializers.CharField(allow_null=True)
