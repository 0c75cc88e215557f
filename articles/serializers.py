from rest_framework import serializers

from articles.models import MOST_CLAPS
from core.api.parsing import Input
from core.api.schema import Output, PageOutput
from posts.serializers import Post


class NewClaps(Input):
    claps = serializers.IntegerField(help_text=f"The caller's total, from 0 to {MOST_CLAPS}.")


class Claps(Output):
    yours = serializers.IntegerField()
    total = serializers.IntegerField()


class Article(Post):
    articleId = serializers.CharField(source="thing_id")
    url = serializers.CharField(source="reading_address", help_text="Its page.")


class ArticlePage(PageOutput):
    articles = Article(many=True, source="items")
