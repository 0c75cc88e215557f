from rest_framework import serializers

from articles.drafts.serializers import Number
from articles.models import MOST_CLAPS
from core.api.parsing import Input, TextField
from core.api.schema import Output
from posts.serializers import Marks, Post


class NewPublication(Marks):
    community = TextField(
        required=False, help_text='Where it was last, or else the writer\'s profile, which is `""`.'
    )
    metered = serializers.BooleanField(required=False)
    version = Number(required=False, help_text="By default the latest.")


class NewClaps(Input):
    claps = serializers.IntegerField(help_text=f"The caller's total, from 0 to {MOST_CLAPS}.")


class Claps(Output):
    yours = serializers.IntegerField()
    total = serializers.IntegerField()


class Article(Post):
    articleId = serializers.CharField(source="thing_id")
    url = serializers.CharField(source="reading_address", help_text="Its page.")


class ArticlePage(Output):
    articles = Article(many=True, source="items")
    after = serializers.CharField(allow_null=True)
