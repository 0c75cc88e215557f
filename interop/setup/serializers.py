from rest_framework import serializers

from core.api.parsing import Input
from core.api.schema import Output


class RedditSetup(Input):
    rules = serializers.JSONField(required=False, help_text="What Reddit's `about/rules.json` answers.")
    postFlair = serializers.JSONField(source="post_flair", required=False, help_text="Its `link_flair_v2`.")
    userFlair = serializers.JSONField(source="user_flair", required=False, help_text="Its `user_flair_v2`.")


class LoadedSetup(Output):
    rules = serializers.IntegerField()
    postFlair = serializers.IntegerField(source="post_flair")
    userFlair = serializers.IntegerField(source="user_flair")
    skipped = serializers.ListField(child=serializers.CharField(), help_text="Which templates, and why.")
