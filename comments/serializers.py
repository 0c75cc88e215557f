from typing import Any

import orjson
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from comments.shown import ShownComment
from comments.threads.drawn import Notation
from comments.threads.selectors import Thread
from comments.threads.tree import DEFAULT_LIMIT, MAX_CONTEXT, MAX_LEVELS, MAX_LIMIT, Part
from comments.threads.walk import SORTS
from core.api.parsing import ClampedField, Input, KeywordField, Query, ThingIdField
from core.api.schema import Output, PageOutput
from posts.serializers import Content, NewBody


class SortedQuery(Query):
    # The aliases are in links that were made on Reddit.
    sort = KeywordField(SORTS, {"confidence": "best", "qa": "best"}, default="best")
    after = serializers.CharField(default=None, help_text="The `after` of a `more`.")
    depth = ClampedField(most=MAX_LEVELS, default=MAX_LEVELS)


class TreeQuery(SortedQuery):
    limit = ClampedField(most=MAX_LIMIT, default=DEFAULT_LIMIT)
    parentId = ThingIdField(source="parent_id", default=None)


class ThreadQuery(SortedQuery):
    context = ClampedField(least=0, most=MAX_CONTEXT, default=0)  # type: ignore[assignment]


class StreamQuery(Query):
    lastEventId = serializers.CharField(
        source="last_event_id", default="", help_text="For a client that cannot send the header."
    )


class StreamEvent(Output):
    """One event of a stream."""

    id = serializers.CharField()
    event = serializers.ChoiceField(["comment", "edit", "remove", "score", "reset"])

    def get_fields(self) -> dict[str, Any]:
        # Declared here because `data` is also an attribute of every serializer.
        return {**super().get_fields(), "data": serializers.CharField(help_text="JSON, on one line.")}


class NewComment(NewBody):
    parentId = ThingIdField(source="parent_id", required=False)


class NewVote(Input):
    dir = serializers.IntegerField(source="direction", help_text="1, 0 or -1: the final state of the vote.")


class Comment(Content):
    commentId = serializers.CharField(source="thing_id")
    postId = serializers.CharField(source="post.post_id")
    parentId = serializers.CharField(source="parent_id", allow_null=True)
    community = serializers.CharField(source="post.community")
    depth = serializers.IntegerField()
    scoreHidden = serializers.BooleanField(source="score_hidden", help_text="In a contest it reads as 1.")


class CommentPage(PageOutput):
    comments = Comment(many=True, source="items")


class More(Output):
    count = serializers.IntegerField(source="replies")
    after = serializers.CharField(allow_null=True)


@extend_schema_field({"type": "array", "items": {"$ref": "#/components/schemas/TreeComment"}})
class RepliesField(serializers.ListField):
    pass


class TreeComment(Comment):
    replies = RepliesField()
    more = More(allow_null=True)


class Tree(Output):
    tree = TreeComment(many=True)
    more = More(allow_null=True)
    moreIds = serializers.ListField(child=serializers.CharField())
    lastEventId = serializers.CharField(help_text="Subscribe with this to miss nothing that came after.")

    def to_representation(self, thread: Thread) -> dict[str, Any]:
        return {
            "tree": orjson.Fragment(b"".join([b"[", *thread.pieces, b"]"])),
            "more": thread.shared.more and More.of(thread.shared.more),
            "moreIds": thread.shared.cut_short,
            "lastEventId": thread.shared.position,
        }


def _opening(comment: ShownComment, part: Part) -> bytes:
    fields = {**Comment.of(comment), "more": comment.more and More.of(comment.more), "replies": []}
    return orjson.dumps(fields, default=str).removesuffix(b"]}")


JSON = Notation("json", _opening, lambda comment, part: b"]}", between_siblings=b",")  # of a `TreeComment`
