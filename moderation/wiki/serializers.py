from rest_framework import serializers

from core.api.parsing import Input, PageQuery, Query, TextField
from core.api.schema import Output, PageOutput


class VersionQuery(Query):
    v = serializers.IntegerField(source="revision_id", default=None, help_text="A revision's id.")


class HistoryQuery(PageQuery):
    page = TextField(default="", help_text="Without it, every page's revisions.")


class WikiEdit(Input):
    body = TextField(help_text="Up to 512 KB, stored exactly.")
    reason = TextField(required=False)
    previous = serializers.IntegerField(
        required=False, help_text="The revision that was edited, or 0 for a new page. If it is stale: 409."
    )
    moderatorsOnly = serializers.BooleanField(source="moderators_only", required=False)


class WikiSettings(Input):
    moderatorsOnly = serializers.BooleanField(source="moderators_only", required=False)
    listed = serializers.BooleanField(required=False)


class WikiRevert(Input):
    page = TextField()
    revisionId = serializers.IntegerField(source="revision_id")


class WikiPageSummary(Output):
    page = serializers.CharField(source="name")
    moderatorsOnly = serializers.BooleanField(source="moderators_only")
    listed = serializers.BooleanField()


class WikiPageList(PageOutput):
    pages = WikiPageSummary(many=True, source="items")


class WikiRevision(Output):
    page = serializers.CharField(source="page.name")
    revisionId = serializers.CharField(source="pk")
    author = serializers.CharField(source="author.display_name")
    reason = serializers.CharField()
    createdAt = serializers.DateTimeField(source="created_at")


class WikiPage(WikiRevision):
    body = serializers.CharField()
    bodyHtml = serializers.CharField(source="body_html")
    moderatorsOnly = serializers.BooleanField(source="page.moderators_only")
    listed = serializers.BooleanField(source="page.listed")


class WikiRevisionList(PageOutput):
    revisions = WikiRevision(many=True, source="items")
