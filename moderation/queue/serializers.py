from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from comments.serializers import Comment
from core.api.parsing import KeywordField, PageQuery, ThingIdField
from core.api.schema import Output, PageOutput
from core.cursors import MAX_PAGE_SIZE
from listings.serializers import TypedComment, TypedPost
from moderation.models import Source
from moderation.people.serializers import History
from moderation.queue.selectors import KINDS, Entry
from moderation.queue.services import Action
from moderation.serializers import Citation


class QueueQuery(PageQuery):
    only = KeywordField(KINDS, default=None)


class Decisions(Citation):
    action = KeywordField([action.value for action in Action])
    thingIds = serializers.ListField(
        child=ThingIdField(), source="thing_ids", allow_empty=False, max_length=MAX_PAGE_SIZE
    )


class Refused(Output):
    thingId = serializers.CharField(source="thing_id")
    detail = serializers.CharField()


class Outcome(Output):
    changed = serializers.IntegerField()
    refused = Refused(many=True)


class Reports(Output):
    rule = serializers.CharField(allow_null=True)
    reason = serializers.CharField(allow_null=True)
    count = serializers.IntegerField(source="times")


class Finding(Output):
    source = serializers.ChoiceField(Source.values)  # type: ignore[assignment]
    explanation = serializers.CharField()
    holds = serializers.BooleanField()


class Queued(Output):
    thingId = serializers.CharField(source="item.thing_id")
    postTitle = serializers.CharField(source="post.title", allow_null=True)
    parentComment = Comment(source="parent", allow_null=True)
    reportCount = serializers.IntegerField(source="reasons.report_count")
    reports = Reports(source="reasons.reports", many=True)
    flags = Finding(source="reasons.findings", many=True)
    authorHistory = History(source="history", allow_null=True)
    urgency = serializers.FloatField()
    queuedAt = serializers.DateTimeField(source="opened_at")


class QueuedPost(TypedPost, Queued):
    pass


class QueuedComment(TypedComment, Queued):
    pass


@extend_schema_field(
    PolymorphicProxySerializer("QueuedItem", {"post": QueuedPost, "comment": QueuedComment}, "type")
)
class EntryField(serializers.Field[Any, Any, Any, Any]):
    def to_representation(self, entry: Entry) -> dict[str, Any]:
        return (TypedPost if entry.is_post else TypedComment).of(entry.item) | Queued.of(entry)


class QueuePage(PageOutput):
    items = serializers.ListField(child=EntryField())
