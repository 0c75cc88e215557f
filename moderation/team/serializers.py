from rest_framework import serializers

from communities.models import Permission
from core.api.parsing import Input, KeywordField, Query
from core.api.schema import Output, PageOutput


class Offer(Input):
    permissions = serializers.ListField(
        child=KeywordField(Permission.values), required=False, help_text="By default, the caller's own."
    )


class Permissions(Input):
    permissions = serializers.ListField(child=KeywordField(Permission.values))


class Leaving(Query):
    abandon = serializers.BooleanField(default=False, help_text="The last moderator has to say so.")


class Invited(Output):
    community = serializers.CharField(source="community.name")
    username = serializers.CharField(source="user.username")
    inviter = serializers.CharField(source="inviter.username")
    permissions = serializers.ListField(child=serializers.CharField())
    createdAt = serializers.DateTimeField(source="created_at")


class InvitedPage(PageOutput):
    items = Invited(many=True)
