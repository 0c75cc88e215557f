from rest_framework import serializers

from articles.drafts.serializers import Number
from core.api.parsing import TextField
from posts.serializers import Marks


class NewPublication(Marks):
    community = TextField(
        required=False, help_text='Where it was last, or else the writer\'s profile, which is `""`.'
    )
    metered = serializers.BooleanField(required=False)
    version = Number(required=False, help_text="By default the latest.")
