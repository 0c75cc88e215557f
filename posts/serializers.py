from typing import Any

from rest_framework import serializers

from communities.flair.serializers import Flair
from core.api.parsing import Input, Query, TextField, ThingIdField
from core.api.schema import Output, PageOutput
from posts.content import Status
from posts.models import MediaKind, MediaState, PostKind


class OptionalUuid(serializers.UUIDField):
    def to_internal_value(self, data: Any) -> Any:
        return None if data == "" else super().to_internal_value(data)


class Marks(Input):
    flairId = OptionalUuid(source="flair_id", required=False, help_text="An empty string is no flair.")
    nsfw = serializers.BooleanField(required=False)
    spoiler = serializers.BooleanField(required=False)


class NewPoll(Input):
    options = serializers.ListField(child=TextField(), max_length=100)
    days = serializers.IntegerField(required=False, help_text="From 1 to 30; 3 by default.")


class NewPost(Marks):
    title = TextField()
    body = TextField(required=False)
    url = TextField(required=False)
    mediaId = serializers.UUIDField(source="media_id", required=False)
    mediaIds = serializers.ListField(
        child=serializers.UUIDField(), source="media_ids", required=False, max_length=100
    )
    poll = NewPoll(required=False)
    crosspostOf = ThingIdField(source="crosspost_of", required=False)


class NewBody(Input):
    body = TextField()


class PostChange(Marks):
    body = TextField(required=False)


class PollChoice(Input):
    optionId = serializers.IntegerField(source="option_id")


class LinkQuery(Query):
    url = TextField()


class SubmitQuery(Query):
    crosspost = ThingIdField(default=None)


class Description(Input):
    alt = TextField(help_text="What it shows, for people who cannot see it.")


class Upload(Input):
    file = serializers.FileField()
    alt = TextField(required=False)


class Rendered(Output):
    bodyHtml = serializers.CharField()


class Media(Output):
    mediaId = serializers.UUIDField(source="pk")
    kind = serializers.ChoiceField(MediaKind.values)
    state = serializers.ChoiceField(MediaState.values, help_text="Its files exist once it is `ready`.")
    error = serializers.CharField(allow_null=True)
    alt = serializers.CharField()
    url = serializers.CharField()
    previewUrl = serializers.CharField(source="preview_url", help_text="A still, up to 1,400 pixels wide.")
    thumbnailUrl = serializers.CharField(source="thumbnail_url")
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    duration = serializers.FloatField(allow_null=True, help_text="Of a video, in seconds.")


class LinkPreview(Output):
    title = serializers.CharField(allow_null=True)
    thumbnailUrl = serializers.CharField(source="image.thumbnail_url", allow_null=True)


class PollOption(Output):
    optionId = serializers.CharField(source="pk")
    text = serializers.CharField()
    votes = serializers.IntegerField()


class Poll(Output):
    options = PollOption(many=True)
    totalVotes = serializers.IntegerField(source="total")
    closesAt = serializers.DateTimeField(source="closes_at")
    closed = serializers.BooleanField(source="is_closed")
    myOptionId = serializers.CharField(source="choice", allow_null=True)


class ArticleFacts(Output):
    url = serializers.CharField(help_text="Its page.")
    minutes = serializers.IntegerField(help_text="That it takes to read.")
    metered = serializers.BooleanField()
    cover = Media(allow_null=True)


class AwardCount(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    count = serializers.IntegerField(source="times")


class Content(Output):
    author = serializers.CharField(source="author.name", allow_null=True)
    authorImported = serializers.BooleanField(source="author.imported", default=False)
    authorFlair = Flair(source="author.flair", allow_null=True)
    authorIsModerator = serializers.BooleanField(source="author.is_moderator", default=False)
    body = serializers.CharField(allow_null=True)
    bodyHtml = serializers.CharField(source="body_html", allow_null=True)
    permalink = serializers.CharField()
    score = serializers.IntegerField()
    ups = serializers.IntegerField()
    downs = serializers.IntegerField()
    myVote = serializers.IntegerField(source="my_vote")
    saved = serializers.BooleanField()
    repliesMuted = serializers.BooleanField(source="muted", help_text="By the caller, who wrote it.")
    blocked = serializers.BooleanField(help_text="The caller blocks its author, so it is a placeholder.")
    awards = AwardCount(many=True)
    createdAt = serializers.DateTimeField(source="created_at")
    edited = serializers.BooleanField()
    archived = serializers.BooleanField()
    locked = serializers.BooleanField(help_text="Only moderators can answer it.")
    pinned = serializers.BooleanField()
    distinguished = serializers.BooleanField(help_text="Its author speaks as a moderator.")
    status = serializers.ChoiceField(Status.values)
    removalReason = serializers.CharField(source="removal_reason", allow_null=True)


class Original(Content):
    postId = serializers.CharField(source="thing_id")
    community = serializers.CharField()
    kind = serializers.ChoiceField(PostKind.values)
    title = serializers.CharField(allow_null=True)
    url = serializers.CharField(allow_null=True)
    media = Media(many=True, allow_null=True)
    preview = LinkPreview(allow_null=True)
    poll = Poll(allow_null=True)
    article = ArticleFacts(allow_null=True, help_text="Of an article, whose opening is the `body`.")
    flair = Flair(allow_null=True)
    nsfw = serializers.BooleanField()
    spoiler = serializers.BooleanField()
    commentCount = serializers.IntegerField(source="comment_count")
    claps = serializers.IntegerField()


class Post(Original):
    hidden = serializers.BooleanField(source="dismissed")
    suggestedSort = serializers.CharField(source="suggested_sort", allow_null=True)
    contestMode = serializers.BooleanField(source="contest_mode")
    crosspostOf = serializers.CharField(source="crosspost_of", allow_null=True)
    original = Original(
        allow_null=True, help_text="As a visitor sees it; null while its community is private."
    )


class PostPage(PageOutput):
    posts = Post(many=True, source="items")
