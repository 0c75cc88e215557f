from rest_framework import serializers

from core.api.parsing import KeywordField, PageQuery, TextField
from core.api.schema import Output, PageOutput
from moderation.modmail.models import MailKind, State
from posts.serializers import NewBody


class ModmailQuery(PageQuery):
    state = KeywordField(State.values, default=None)


class NewModmail(NewBody):
    subject = TextField()


class NewTeamMail(NewModmail):
    to = TextField(required=False, help_text="A username. Without it, the other moderators.")


class Answer(NewBody):
    note = serializers.BooleanField(required=False, help_text="For the moderators alone.")


class Mail(Output):
    messageId = serializers.CharField(source="pk")
    kind = serializers.ChoiceField(MailKind.values)
    author = serializers.CharField(allow_null=True, help_text="Only the team sees which of them wrote.")
    body = serializers.CharField()
    bodyHtml = serializers.CharField(source="body_html")
    createdAt = serializers.DateTimeField(source="created_at")


class MailPage(PageOutput):
    items = Mail(many=True)


class Modmail(Output):
    modmailId = serializers.CharField(source="pk")
    community = serializers.CharField()
    username = serializers.CharField(source="user", allow_null=True)
    subject = serializers.CharField()
    state = serializers.ChoiceField(State.values, allow_null=True, help_text="Only the team sees it.")
    highlighted = serializers.BooleanField(help_text="By a bot, for the team.")
    latest = Mail()


class ModmailPage(PageOutput):
    items = Modmail(many=True)
