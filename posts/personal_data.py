"""A person's posts and uploads, for their export and for when they delete their account."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from django.db.models import F

from accounts.export import Part
from accounts.models import User
from core.caches.invalidation import invalidate
from core.postgres import sql
from posts.content import Content, Status
from posts.crossposts import update_crossposts
from posts.media.uploads import discard
from posts.models import Media, PollVote, Post, PostKind, post_tag
from posts.services import erase_post


def export(user: User) -> Iterator[Part]:
    # Their own words are theirs to have, even from a community that has since shut them out.
    posts = Post.objects.filter(author=user).exclude(status=Status.DELETED).order_by("created_at")
    yield (
        "posts.json",
        map(_post, posts.select_related("community").prefetch_related("poll__options").iterator(200)),
    )
    votes = PollVote.objects.filter(user=user).values("poll_id", optionId=F("option"))
    yield (
        "poll-votes.json",
        ({"postId": post_tag(v["poll_id"]), "optionId": str(v["optionId"])} for v in votes),
    )
    uploads = Media.objects.filter(owner=user).exclude(file="").exclude(post__kind=PostKind.LINK)
    yield (
        "uploads.json",
        (
            {"file": _file_name(media), "alt": media.alt, "postId": media.post_id and post_tag(media.post_id)}
            for media in uploads.iterator()
        ),
    )
    yield from ((_file_name(media), media.file) for media in uploads.iterator())


def erase(user: User) -> None:
    """A post that was an image or a video goes with its file. The rest stay, without a name."""
    sql.lock_for_many_posts()
    posts = Post.objects.filter(author=user).exclude(status=Status.DELETED).order_by("pk")
    for post in posts.filter(kind__in=[PostKind.IMAGE, PostKind.VIDEO]).select_for_update(no_key=True):
        erase_post(post)
    discard(Media.objects.filter(owner=user))
    invalidate(*map(post_tag, posts.values_list("pk", flat=True)))
    update_crossposts(posts)


def written(item: Content) -> dict[str, Any]:
    facts = {"community": item.community.name, "body": item.body, "score": item.score, "status": item.status}
    return facts | {"createdAt": item.created_at}


def _post(post: Post) -> dict[str, Any]:
    facts = {"postId": str(post.thing_id), "kind": post.kind, "title": post.title, "url": post.url or None}
    options = [option.text for option in post.poll.options.all()] if post.kind == PostKind.POLL else None
    return facts | written(post) | {"pollOptions": options}


def _file_name(media: Media) -> str:
    return f"uploads/{media.pk}{PurePath(str(media.file.name)).suffix}"
