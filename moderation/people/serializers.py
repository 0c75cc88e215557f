from rest_framework import serializers

from core.api.parsing import Input, TextField
from core.api.schema import Output, PageOutput
from moderation.serializers import Reason


class Terms(Reason):
    days = serializers.IntegerField(required=False, help_text="From 1 to 3,650. Without it, for good.")
    note = TextField(required=False, help_text="For the moderators alone.")


class NewNote(Input):
    text = TextField()


class Plea(Input):
    message = TextField(required=False)


class Restriction(Output):
    username = serializers.CharField(source="user.username")
    reason = serializers.CharField()
    note = serializers.CharField()
    until = serializers.DateTimeField(allow_null=True)
    createdAt = serializers.DateTimeField(source="created_at")


class RestrictionPage(PageOutput):
    items = Restriction(many=True)


class Note(Output):
    noteId = serializers.CharField(source="pk")
    author = serializers.CharField(source="author.display_name")
    text = serializers.CharField()
    label = serializers.CharField(help_text="One that a bot gave it, or empty.")  # type: ignore[assignment]
    createdAt = serializers.DateTimeField(source="created_at")


class NotePage(PageOutput):
    items = Note(many=True)


class JoinRequest(Output):
    username = serializers.CharField(source="user.username")
    message = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")


class JoinRequestPage(PageOutput):
    items = JoinRequest(many=True)


class History(Output):
    joinedAt = serializers.DateTimeField(source="user.created_at")
    karma = serializers.IntegerField(source="user.karma")
    written = serializers.IntegerField(help_text="Posts and comments in this community.")
    removed = serializers.IntegerField()
    timesBanned = serializers.IntegerField(source="times_banned")
    ban = Restriction(allow_null=True)
    mute = Restriction(allow_null=True)
    noteCount = serializers.IntegerField(source="note_count")
    latestNote = serializers.CharField(source="latest_note", allow_null=True)
