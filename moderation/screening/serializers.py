from typing import Any

from rest_framework import serializers

from core.api.parsing import Input, KeywordField
from core.api.schema import Output
from moderation.screening.models import Action, Screen, Sensitivity


class ScreenChange(Input):
    action = KeywordField(Action.values, required=False)
    sensitivity = KeywordField(Sensitivity.values, required=False)


class ScreeningChange(Input):
    def get_fields(self) -> dict[str, Any]:
        return {screen: ScreenChange(required=False) for screen in Screen.values}


class ScreenSetting(Output):
    action = serializers.ChoiceField(Action.values)
    sensitivity = serializers.ChoiceField(Sensitivity.values)
    working = serializers.BooleanField(
        source="is_working", help_text="Whether the site can run it at present."
    )
    note = serializers.CharField()


class ScreeningSettings(Output):
    def get_fields(self) -> dict[str, Any]:
        return {screen: ScreenSetting() for screen in Screen.values}
