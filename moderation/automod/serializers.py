from rest_framework import serializers

from core.api.parsing import Input, TextField
from core.api.schema import Output, PageOutput
from posts.content import Status


class AutomodDraft(Input):
    config = TextField(help_text="YAML in AutoModerator's rule language, up to 512 KB.")


class Automod(Output):
    config = serializers.CharField()
    rules = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())
    revisionId = serializers.CharField(source="revision_id", allow_null=True)


class RevisionSummary(Output):
    revisionId = serializers.CharField(source="pk")
    author = serializers.CharField(source="author.display_name")
    rules = serializers.IntegerField(source="rule_count")
    createdAt = serializers.DateTimeField(source="created_at")


class Revision(RevisionSummary):
    config = serializers.CharField()


class RevisionPage(PageOutput):
    revisions = RevisionSummary(many=True, source="items")


class DryRunExample(Output):
    thingId = serializers.CharField(source="thing_id")
    permalink = serializers.CharField()
    author = serializers.CharField(allow_null=True)
    excerpt = serializers.CharField()
    status = serializers.ChoiceField(Status.values)
    match = serializers.CharField()


class DryRunRule(Output):
    rule = serializers.IntegerField(source="rule.number")
    line = serializers.IntegerField(source="rule.line")
    actions = serializers.ListField(child=serializers.CharField(), source="rule.deeds")
    count = serializers.IntegerField(help_text="Items that it would have fired on.")
    timeouts = serializers.IntegerField(help_text="Items that would have been held, as time ran out in it.")
    examples = DryRunExample(many=True)


class DryRun(Output):
    total = serializers.IntegerField()
    checked = serializers.IntegerField(help_text="Less than `total` if the run was cut short.")
    affected = serializers.IntegerField()
    rules = DryRunRule(many=True, source="effects")
    warnings = serializers.ListField(child=serializers.CharField())
