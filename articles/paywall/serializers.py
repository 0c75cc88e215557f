from datetime import datetime
from typing import Any

from rest_framework import serializers

from core.api.parsing import Input
from core.api.schema import Output


class RestOfArticle(Output):
    html = serializers.CharField()
    reopened = serializers.IntegerField(
        help_text="If the opening ends inside a block: how many tags at the start of `html` only continue it."
    )
    freeLeft = serializers.IntegerField(
        source="free_left", allow_null=True, help_text="This month. Null for whoever skips the meter."
    )
    notice = serializers.CharField(allow_null=True, help_text="The same in words, if this one is metered.")


class Moment(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        return super().to_internal_value(str(value).strip().upper())


class MembershipTerm(Input):
    until = Moment(required=False, help_text="Without it, until it is ended.")


class MembershipState(Output):
    member = serializers.BooleanField()
    until = serializers.DateTimeField(allow_null=True)
