from rest_framework import serializers

from accounts.preferences import CommentSort
from core.api.parsing import Input, KeywordField, TextField


class Reason(Input):
    reason = TextField(required=False)


class Citation(Reason):
    rule = TextField(required=False, help_text="One of the community's rules: its number, or its title.")


class Removal(Citation):
    spam = serializers.BooleanField(required=False, help_text="Its author is then not told.")


class Suggestion(Input):
    sort = KeywordField(CommentSort.values, {"confidence": "best"})
