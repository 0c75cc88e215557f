from rest_framework import serializers

from communities.models import Colour, FlairKind
from core.api.parsing import Input, KeywordField, TextField
from core.api.schema import Output


class FlairChange(Input):
    text = TextField(required=False)
    colour = KeywordField(Colour.values, {"gray": Colour.GREY}, required=False)
    moderatorsOnly = serializers.BooleanField(source="moderators_only", required=False)
    editable = serializers.BooleanField(required=False, help_text="The Reddit API lets its taker reword it.")
    cssClass = TextField(source="css_class", required=False)
    redditId = serializers.UUIDField(
        source="reddit_id",
        required=False,
        allow_null=True,
        help_text="Its `template_id` in rules from Reddit.",
    )


class NewFlair(FlairChange):
    text = TextField()
    kind = KeywordField(FlairKind.values, default=FlairKind.POST)


class FlairChoice(Input):
    flairId = serializers.UUIDField(source="flair_id")


class Flair(Output):
    flairId = serializers.UUIDField(source="id")
    text = serializers.CharField()
    colour = serializers.ChoiceField(Colour.values)


class FlairTemplate(Flair):
    kind = serializers.ChoiceField(FlairKind.values)
    moderatorsOnly = serializers.BooleanField(source="moderators_only")
    editable = serializers.BooleanField()
    cssClass = serializers.CharField(source="css_class")
    redditId = serializers.UUIDField(source="reddit_id", allow_null=True)


class FlairList(Output):
    flair = FlairTemplate(many=True)
