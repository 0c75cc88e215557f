from rest_framework import serializers

from core.api.parsing import Input, TextField
from core.api.schema import Output
from posts.content import Status
from posts.models import PostKind


class NewPost(Input):
    title = TextField()
    body = TextField(required=False)
    url = TextField(required=False)
    mediaId = serializers.UUIDField(source="media_id", required=False)
    nsfw = serializers.BooleanField(required=False)


class NewBody(Input):
    body = TextField()


class Upload(Input):
    file = serializers.FileField()


class Media(Output):
    mediaId = serializers.UUIDField(source="pk")
    url = serializers.CharField()
    thumbnailUrl = serializers.CharField(source="thumbnail_url")
    width = serializers.IntegerField()
    height = serializers.IntegerField()


class Content(Output):
    author = serializers.CharField(source="author.name", allow_null=True)
    authorImported = serializers.BooleanField(source="author.imported", default=False)
    body = serializers.CharField(allow_null=True)
    bodyHtml = serializers.CharField(source="body_html", allow_null=True)
    permalink = serializers.CharField()
    score = serializers.IntegerField()
    ups = serializers.IntegerField()
    downs = serializers.IntegerField()
    myVote = serializers.IntegerField(source="my_vote")
    createdAt = serializers.DateTimeField(source="created_at")
    edited = serializers.BooleanField()
    archived = serializers.BooleanField()
    status = serializers.ChoiceField(Status.values)
    removalReason = serializers.CharField(source="removal_reason", allow_null=True)


class Post(Content):
    postId = serializers.CharField(source="thing_id")
    community = serializers.CharField()
    kind = serializers.ChoiceField(PostKind.values)
    title = serializers.CharField(allow_null=True)
    url = serializers.CharField(allow_null=True)
    media = Media(many=True, allow_null=True)
    nsfw = serializers.BooleanField()
    commentCount = serializers.IntegerField(source="comment_count")


class PostPage(Output):
    posts = Post(many=True, source="items")
    after = serializers.CharField(allow_null=True)
