from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from accounts.models import User
from communities.models import Community
from communities.selectors import find_community
from core.events import publish
from core.images import clean_image
from core.invalidation import invalidate
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line
from core.validation import Problems
from posts.authorship import erase, revise
from posts.content import Status
from posts.events import FilesDiscarded, PostsChanged
from posts.links import tidy_link
from posts.models import Media, Post, PostKind, post_tag
from posts.selectors import find_post
from votes.services import record_own_upvote


def community_to_post_in(actor: User, name: str) -> Community:
    community = find_community(actor, name)
    if not community.accepts_posts_from_viewer:
        raise NotAllowed(f"{community} is restricted: only users approved by its moderators can post.")
    return community


@transaction.atomic
def create_post(
    *,
    actor: User,
    community: str,
    title: str,
    body: str = "",
    url: str = "",
    media_id: UUID | None = None,
    nsfw: bool = False,
) -> Post:
    post = Post(community=community_to_post_in(actor, community), author=actor, nsfw=nsfw, ups=1)
    post.kind = PostKind.LINK if tidy_line(url) else PostKind.IMAGE if media_id else PostKind.TEXT
    problems = Problems()
    with problems.of("title"):
        post.title = checked(tidy_line(title), field="title", limit=300, required=True)
    with problems.of("body"):
        post.set_body(body)
    with problems.of("url"):
        if post.kind == PostKind.LINK:
            if media_id:
                raise ValidationError("A post has a link or an image, not both.")
            post.url = tidy_link(url)
    problems.raise_if_any()
    throttle("post", actor.pk)
    post.render_body()
    post.save()
    if media_id and not Media.objects.filter(pk=media_id, owner=actor, post=None).update(post=post):
        raise ValidationError({"media_id": "That is not an upload of yours, or it is already in a post."})
    record_own_upvote(post, actor)
    publish(PostsChanged([post.pk]))
    return post


@transaction.atomic
def edit_post(*, actor: User, post_id: int, body: str) -> None:
    post = find_post(actor, post_id)
    revise(post, actor=actor, body=body)
    _announce_change(post)


@transaction.atomic
def delete_post(*, actor: User, post_id: int) -> None:
    post = find_post(actor, post_id, lock=True)
    erase(post, actor=actor, fields=("title", "url"))
    set_post_status(post, Status.DELETED)
    if names := [name for pair in post.media.values_list("file", "thumbnail") for name in pair]:
        post.media.all().delete()
        publish(FilesDiscarded(names))


def set_post_status(post: Post, status: Status) -> None:
    """The caller has locked the row and checked who is asking."""
    post.status = status
    post.save(update_fields=["status"])
    _announce_change(post)


def upload_image(*, actor: User, file: "File[Any]") -> Media:
    throttle("upload", actor.pk)
    image = clean_image(file)
    media = Media(owner=actor, width=image.width, height=image.height)
    stem = f"images/{media.pk.hex[:2]}/{media.pk.hex}"
    media.file.save(f"{stem}.{image.extension}", ContentFile(image.data), save=False)
    media.thumbnail.save(f"{stem}-thumbnail.webp", ContentFile(image.thumbnail), save=False)
    media.save()
    return media


def _announce_change(post: Post) -> None:
    invalidate(post_tag(post.pk))
    publish(PostsChanged([post.pk]))
