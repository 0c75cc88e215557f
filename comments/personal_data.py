"""A person's comments, for their export and for when they delete their account."""

from collections.abc import Iterator

from accounts.deletion import WritingDisowned
from accounts.export import Part
from accounts.models import User
from comments.models import Comment, thread_tag
from comments.services import erase_comment
from core.caches.invalidation import invalidate
from core.events import publish
from core.postgres import sql
from posts.content import Status
from posts.models import Post, post_tag
from posts.personal_data import written
from posts.services import erase_post

BATCH_SIZE = 50


def export(user: User) -> Iterator[Part]:
    comments = Comment.objects.filter(author=user).exclude(status=Status.DELETED).order_by("created_at")
    yield (
        "comments.json",
        (
            {"commentId": str(comment.thing_id), "postId": post_tag(comment.post_id), **written(comment)}
            for comment in comments.select_related("community").iterator()
        ),
    )


def erase(user: User) -> None:
    """They stay, and the threads are drawn again without the name."""
    threads = Comment.objects.filter(author=user).order_by().values_list("post", flat=True).distinct()
    invalidate(*map(thread_tag, threads))


def erase_writing(events: list[WritingDisowned]) -> None:
    """A batch at a time, each of which asks for the next."""
    sql.lock_for_many_posts()
    for event in events:
        posts = Post.objects.filter(author=event.user_id).exclude(status=Status.DELETED)
        comments = Comment.objects.filter(author=event.user_id).exclude(status=Status.DELETED)
        if some_posts := list(posts.order_by("pk").select_for_update(no_key=True)[:BATCH_SIZE]):
            for post in some_posts:
                erase_post(post)
        elif some := list(comments.order_by(*Comment.lock_order).select_for_update(no_key=True)[:BATCH_SIZE]):
            for comment in some:
                erase_comment(comment)
        else:
            continue
        publish(event)
