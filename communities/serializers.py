from typing import Any

from rest_framework import serializers

from communities.models import MODERATORS_CHOOSE, Access, PostKinds, RuleKind
from core.api.parsing import Input, KeywordField, PageQuery, TextField
from core.api.schema import Output, PageOutput


class DirectoryQuery(PageQuery):
    subscribed = serializers.BooleanField(default=False, help_text="Only the caller's subscriptions.")


class RuleInput(Input):
    title = TextField()
    description = TextField(required=False)
    kind = KeywordField(RuleKind.values, required=False)
    violation = TextField(required=False, help_text="How a report words it, if not by its title.")


class Settings(Input):
    title = TextField(required=False)
    description = TextField(required=False)
    access = KeywordField([*map(str, MODERATORS_CHOOSE)], required=False)


class NewCommunity(Settings):
    name = TextField()


class CommunityChange(Settings):
    summary = TextField(required=False)
    postKinds = KeywordField(PostKinds.values, source="post_kinds", required=False)
    nsfw = serializers.BooleanField(required=False, help_text="Mark every new post NSFW.")
    flairRequired = serializers.BooleanField(source="flair_required", required=False)
    publicLog = serializers.BooleanField(source="public_log", required=False)
    rules = serializers.ListField(
        child=RuleInput(), required=False, max_length=100, help_text="Replaces the list."
    )


class Rule(Output):
    title = serializers.CharField()
    description = serializers.CharField()
    kind = serializers.ChoiceField(RuleKind.values, required=False, help_text="Absent if it is `all`.")
    violation = serializers.CharField(required=False, help_text="Absent if reports use the title.")

    def to_representation(self, rule: Any) -> dict[str, Any]:
        usual = [("kind", RuleKind.ALL), ("violation", "")]
        return dict(pair for pair in super().to_representation(rule).items() if pair not in usual)


class Community(Output):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    descriptionHtml = serializers.CharField(source="description_html")
    summary = serializers.CharField()
    postKinds = serializers.ChoiceField(PostKinds.values, source="post_kinds")
    nsfw = serializers.BooleanField()
    access = serializers.ChoiceField(Access.values)
    rules = Rule(many=True)
    subscribers = serializers.IntegerField(source="subscriber_count")
    subscribed = serializers.BooleanField(source="is_subscribed")
    muted = serializers.BooleanField(source="is_muted")
    flairRequired = serializers.BooleanField(source="flair_required")
    publicLog = serializers.BooleanField(source="public_log")
    banned = serializers.BooleanField(source="is_banned", help_text="The caller is banned or suspended.")
    canPost = serializers.BooleanField(source="accepts_posts_from_viewer")
    canModerate = serializers.BooleanField(source="is_moderated")
    createdAt = serializers.DateTimeField(source="created_at")


class CommunityPage(PageOutput):
    communities = Community(many=True, source="items")


class Member(Output):
    username = serializers.CharField(source="user.username")
    createdAt = serializers.DateTimeField(source="created_at")


class MemberPage(PageOutput):
    members = Member(many=True, source="items")


class Moderator(Member):
    permissions = serializers.ListField(child=serializers.CharField())


class ModeratorPage(MemberPage):
    members = Moderator(many=True, source="items")


class Muted(Output):
    name = serializers.CharField(source="community.name")
    createdAt = serializers.DateTimeField(source="created_at")


class MutePage(PageOutput):
    communities = Muted(many=True, source="items")
