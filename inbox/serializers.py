from rest_framework import serializers

from core.api.parsing import Input, KeywordField, PageQuery, TextField
from core.api.schema import Output, PageOutput
from inbox.models import NoticeType
from posts.serializers import NewBody

PLURALS = {"replies": "reply", "mentions": "mention", "awards": "award", "messages": "message"}


class InboxQuery(PageQuery):
    type = KeywordField(NoticeType.values, PLURALS, default=None)
    unread = serializers.BooleanField(default=False, help_text="Only those that are unread.")


class Reading(Input):
    type = KeywordField(NoticeType.values, PLURALS, required=False)
    upTo = serializers.IntegerField(
        source="up_to", min_value=1, required=False, help_text="A `noticeId`. Later ones stay unread."
    )


class NewMessage(NewBody):
    to = TextField(help_text="A username.")
    subject = TextField(required=False)


class MailChoice(Input):
    email = serializers.ListField(
        source="types", child=KeywordField(NoticeType.values, PLURALS), help_text="The types to mail too."
    )


class ReceivedAward(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    icon = serializers.CharField()


class Notice(Output):
    noticeId = serializers.CharField(source="pk")
    type = serializers.ChoiceField(NoticeType.values)
    read = serializers.BooleanField()
    author = serializers.CharField(allow_null=True, help_text="Null unless a person's name goes with it.")
    body = serializers.CharField(source="subject.body", help_text="For an award, of what received it.")
    bodyHtml = serializers.CharField(source="subject.body_html")
    permalink = serializers.CharField(source="subject.in_context")
    createdAt = serializers.DateTimeField(source="created_at")
    thingId = serializers.CharField(source="thing.thing_id", allow_null=True)
    parentId = serializers.CharField(source="answers", allow_null=True, help_text="What a reply answers.")
    postId = serializers.CharField(source="place.post_id", allow_null=True)
    title = serializers.CharField(source="place.title", allow_null=True)
    community = serializers.CharField(allow_null=True)
    subject = serializers.CharField(source="subject_line", allow_null=True)
    award = ReceivedAward(allow_null=True)
    conversationId = serializers.CharField(source="message.conversation_id", allow_null=True)


class Inbox(PageOutput):
    items = Notice(many=True)


class Message(Output):
    messageId = serializers.CharField(source="pk")
    conversationId = serializers.CharField(source="conversation_id")
    author = serializers.CharField(allow_null=True)
    subject = serializers.CharField(allow_null=True)
    body = serializers.CharField()
    bodyHtml = serializers.CharField(source="body_html")
    createdAt = serializers.DateTimeField(source="created_at")


class MessagePage(PageOutput):
    items = Message(many=True)


class Conversation(Output):
    conversationId = serializers.CharField(source="pk")
    username = serializers.CharField(source="other", allow_null=True, help_text="The other person.")
    unread = serializers.IntegerField()
    latest = Message()


class ConversationPage(PageOutput):
    items = Conversation(many=True)
