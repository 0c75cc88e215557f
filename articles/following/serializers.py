from rest_framework import serializers

from core.api.schema import Output, PageOutput


class FollowState(Output):
    followers = serializers.IntegerField()
    following = serializers.BooleanField(help_text="The caller is one of them.")


class Followed(Output):
    username = serializers.CharField(source="writer.username")
    createdAt = serializers.DateTimeField(source="created_at")


class FollowedPage(PageOutput):
    writers = Followed(many=True, source="items")
