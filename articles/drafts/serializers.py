from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from articles.drafts.changes import Change
from articles.drafts.selectors import published_from
from articles.models import Draft as DraftRow
from core.api.parsing import Input, PageQuery, Query, TextField
from core.api.schema import Output, PageOutput
from posts.content import Status

MOST_CHANGES = 1000
LARGEST = 2**31 - 1


class Number(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=LARGEST, **options)


class NewDraft(Input):
    title = TextField(help_text="It can stay empty until the draft is published.")
    body = TextField(required=False, help_text="Stored exactly as it is.")


class OneChange(Input):
    at = Number(help_text="In Unicode code points from the start.")
    delete = Number(required=False, help_text="How many code points to take out there.")
    insert = TextField(required=False)


class Changes(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[Change]:
        listed = [data] if isinstance(data, Mapping) else data
        if isinstance(listed, list) and len(listed) > MOST_CHANGES:
            message = _("A save can hold up to {most:,} changes.")
            raise serializers.ValidationError(message.format(most=MOST_CHANGES))
        return [Change(**change) for change in super().to_internal_value(listed)]


class Save(Input):
    base = Number(help_text="The version that it builds on. If that is not the latest: 409.")
    change = Changes(
        child=OneChange(), source="changes", required=False, help_text="A list of them, or just one."
    )
    title = TextField(required=False)


class VersionQuery(Query):
    version = Number(source="number", default=None, help_text="By default the latest.")


class ComparisonQuery(Query):
    version = Number(default=None)
    against = Number(default=None)


class HistoryQuery(PageQuery):
    every = serializers.BooleanField(default=False)


class Restoration(Input):
    version = Number()


class Saved(Output):
    version = serializers.IntegerField()


class CreatedDraft(Saved):
    draftId = serializers.CharField(source="pk")


class DraftText(Saved):
    title = serializers.CharField()
    body = serializers.CharField()
    savedAt = serializers.DateTimeField(source="saved_at")


class Publication(Output):
    articleId = serializers.CharField(source="post.thing_id")
    url = serializers.CharField(source="get_absolute_url")
    version = serializers.IntegerField(help_text="Of the draft.")
    community = serializers.CharField(source="post.community.name")
    metered = serializers.BooleanField()
    status = serializers.ChoiceField(Status.values, source="post.status")


class Draft(CreatedDraft):
    title = serializers.CharField()
    length = serializers.IntegerField()
    savedAt = serializers.DateTimeField(source="updated_at")
    published = serializers.SerializerMethodField()

    @extend_schema_field(Publication(allow_null=True))
    def get_published(self, draft: DraftRow) -> dict[str, Any] | None:
        return Publication.of(article) if (article := published_from(draft)) else None


class DraftPage(PageOutput):
    drafts = Draft(many=True, source="items")


class DraftVersion(Output):
    version = serializers.IntegerField(source="number")
    title = serializers.CharField()
    length = serializers.IntegerField()
    savedAt = serializers.DateTimeField(source="created_at")


class DraftVersionPage(PageOutput):
    versions = DraftVersion(many=True, source="items")


class DraftPreview(Output):
    html = serializers.CharField()
    openingHtml = serializers.CharField(source="opening.html", help_text="What is free if it is metered.")
    words = serializers.IntegerField()
