from django.conf import settings
from rest_framework import serializers

from core.api.parsing import Input
from core.api.schema import Output, PageOutput


class BrigadeTarget(Output):
    thingId = serializers.CharField(source="thing_id")
    permalink = serializers.CharField()
    votes = serializers.IntegerField()


class Brigade(Output):
    incidentId = serializers.CharField(source="incident.pk")
    postId = serializers.CharField(source="post_id")
    title = serializers.CharField(allow_null=True)
    dir = serializers.IntegerField(source="incident.dir", help_text="1 for upvotes, -1 for downvotes.")
    accounts = serializers.IntegerField()
    votes = serializers.IntegerField()
    reasons = serializers.ListField(child=serializers.CharField())
    targets = BrigadeTarget(many=True)
    createdAt = serializers.DateTimeField(source="incident.created_at")
    undoneAt = serializers.DateTimeField(source="incident.undone_at", allow_null=True)
    undoneBy = serializers.CharField(source="incident.undone_by.display_name", allow_null=True)


class BrigadePage(PageOutput):
    items = Brigade(many=True)


class BrigadeSettingsChange(Input):
    enabled = serializers.BooleanField(required=False)
    minAccounts = serializers.IntegerField(source="min_accounts", required=False)
    newDays = serializers.IntegerField(source="new_days", required=False)


class BrigadeSettings(Output):
    enabled = serializers.BooleanField()
    minAccounts = serializers.IntegerField(source="min_accounts")
    newDays = serializers.IntegerField(source="new_days")
    siteEnabled = serializers.SerializerMethodField(help_text="False if the whole site has screening off.")

    def get_siteEnabled(self, tuning: object) -> bool:  # noqa: N802
        return bool(settings.SCREENING_ON)
