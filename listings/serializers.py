from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from comments.serializers import Comment
from core.api.parsing import KeywordField, PageQuery, Query, TextField
from core.api.schema import PageOutput
from listings.mixed import Item
from listings.ordering.rankings import SORTS, WINDOWS
from posts.serializers import Post
from posts.shown import ShownPost


class ListingQuery(PageQuery):
    sort = KeywordField(SORTS, default="hot")
    t = KeywordField(WINDOWS, default="day", help_text="The window of `top` and `controversial`.")


class FlairQuery(Query):
    flair = TextField(
        default="", help_text="In one community, only the posts with this flair: its id or text."
    )


class TypedPost(Post):
    type = serializers.CharField(default="post")


class TypedComment(Comment):
    type = serializers.CharField(default="comment")


@extend_schema_field(PolymorphicProxySerializer("Item", {"post": TypedPost, "comment": TypedComment}, "type"))
class ItemField(serializers.Field[Any, Any, Any, Any]):
    def to_representation(self, item: Item) -> dict[str, Any]:
        return (TypedPost if isinstance(item, ShownPost) else TypedComment).of(item)


class ItemPage(PageOutput):
    items = serializers.ListField(child=ItemField())
