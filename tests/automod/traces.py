"""What AutoModerator leaves behind."""

from comments.models import Comment
from communities.models import ModLogEntry
from core.ids import ThingId
from moderation.models import Flag
from posts.models import Post
from tests.doors import Caller


def logged():
    entries = ModLogEntry.objects.filter(actor__username="AutoModerator").order_by("pk")
    return list(entries.values_list("action", "details"))


def queued():
    return list(Flag.objects.filter(is_open=True).order_by("pk").values_list("source", "explanation"))


def replies():
    found = Comment.objects.filter(author__username="AutoModerator").order_by("pk")
    return [reply.body.rpartition("\n\n*I am a bot")[0] for reply in found]


def row(post):
    return Post.objects.get(pk=ThingId.parse(post["postId"]).pk)


def report(thing_id):
    Caller.new().api("POST", f"reports/{thing_id}", {"reason": "Off topic"})
