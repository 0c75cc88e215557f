from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from communities.models import Community
from communities.serializers import Community as CommunityFields
from core.api.parsing import KeywordField, PageQuery, Query, TextField, ThingIdField
from core.api.schema import Output
from core.ids import Kind, ThingId
from listings.ordering.rankings import WINDOWS
from listings.serializers import TypedComment, TypedPost
from posts.models import PostKind
from posts.shown import ShownPost
from search.backends.interface import Sort, Subject
from search.facets import MOST_COUNTED
from search.results import Result
from search.typed import LONGEST_QUERY

# The other words are Reddit's, and those of a result's own `type`.
SUBJECT_ALIASES = {"link": "posts", "post": "posts", "comment": "comments"}
SUBJECT_ALIASES |= {"sr": "communities", "community": "communities"}


class FilterField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=LONGEST_QUERY, **options)


class WordsQuery(Query):
    q = TextField(default="", help_text=f"Up to {LONGEST_QUERY} characters.")


class SearchQuery(WordsQuery, PageQuery):
    type = KeywordField(
        [*map(str, Subject)],
        SUBJECT_ALIASES,
        required=False,
        help_text="`posts`, or `comments` with `postId`.",
    )
    sort = KeywordField([*map(str, Sort)], default="relevance")
    t = KeywordField(WINDOWS, default="all")
    community = FilterField(help_text="A name, or several as `a+b`.")
    author = FilterField()
    kind = KeywordField(PostKind.values, required=False)
    flair = FilterField(help_text="Its text or its id.")
    site = FilterField(help_text="The domain of a link, or one above it.")
    postId = ThingIdField(source="post_id", default=None, help_text="Only this thread's comments.")

    def validate_postId(self, thing_id: ThingId | None) -> ThingId | None:  # noqa: N802
        if thing_id and thing_id.kind != Kind.POST:
            raise serializers.ValidationError(_("A post's id starts with t3_."))
        return thing_id

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        subject = given.pop("type", Subject.COMMENTS if given["post_id"] else Subject.POSTS)
        return given | {"subject": Subject(subject), "sort": Sort(given["sort"])}


class Highlights(Output):
    snippet = serializers.CharField(help_text="Escaped HTML, in which the only tag is `<mark>`.")
    titleHtml = serializers.CharField(source="title", help_text="The same, of the title if it has one.")


class TypedCommunity(CommunityFields):
    type = serializers.CharField(default="community")


class FoundPost(TypedPost, Highlights):
    pass


class FoundComment(TypedComment, Highlights):
    postTitle = serializers.CharField(allow_null=True)


class FoundCommunity(TypedCommunity, Highlights):
    pass


KINDS = {"post": FoundPost, "comment": FoundComment, "community": FoundCommunity}


@extend_schema_field(PolymorphicProxySerializer("Result", KINDS, "type"))  # type: ignore[arg-type]
class ResultField(serializers.Field[Any, Any, Any, Any]):
    def to_representation(self, result: Result) -> dict[str, Any]:
        item, highlights = result.item, Highlights.of(result)
        if isinstance(item, Community):
            return TypedCommunity.of(item) | highlights
        if isinstance(item, ShownPost):
            return TypedPost.of(item) | highlights
        return TypedComment.of(item) | highlights | {"postTitle": item.post.title}


class Share(Output):
    value = serializers.CharField()
    count = serializers.IntegerField(source="times")


class SearchPage(Output):
    results = serializers.ListField(child=ResultField(), source="items")
    facets = serializers.DictField(child=Share(many=True), source="counts.facets")
    total = serializers.IntegerField(source="counts.total")
    totalIsExact = serializers.BooleanField(
        source="counts.is_exact",
        help_text=f"False beyond {MOST_COUNTED} matches: every count is then a least.",
    )
    after = serializers.CharField(allow_null=True)


class SuggestedCommunity(Output):
    name = serializers.CharField()
    title = serializers.CharField()
    subscribers = serializers.IntegerField(source="subscriber_count")


class Suggestions(Output):
    communities = SuggestedCommunity(many=True)
