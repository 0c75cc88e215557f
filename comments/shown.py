from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils.http import int_to_base36

from comments.models import Comment
from communities.standing import Standing
from core.ids import Kind, ThingId
from posts.content import Status
from posts.models import Post
from posts.shown import Shown, as_allowed, shared_facts, takes_replies


@dataclass(frozen=True)
class Context:
    """What comments take from their post, worked out once for all of them."""

    post_id: ThingId
    permalink: str
    community: str
    title: str | None
    author_id: int | None
    status: str
    archived: bool
    locked: bool
    pinned_id: int | None
    contest_mode: bool

    @classmethod
    def of(cls, post: Post) -> "Context":
        public = post.status == Status.VISIBLE
        return cls(
            post_id=post.thing_id,
            permalink=post.get_absolute_url(),
            community=post.community_name,
            title=post.title if public else None,
            author_id=post.author_id if public else None,
            status=post.status,
            archived=post.is_archived,
            locked=post.locked,
            pinned_id=post.pinned_comment_id,
            contest_mode=post.contest_mode,
        )


class More(NamedTuple):
    """The direct replies left out. `after` is None if none was shown."""

    replies: int
    after: str | None


@dataclass(frozen=True)
class ShownComment(Shown):
    post: Context
    parent_id: ThingId | None
    depth: int
    level: int  # in the part of the thread that is on show, from 1
    more: More | None

    @property
    def in_context(self) -> str:
        return f"{self.permalink}?context=3#{self.thing_id}"

    @property
    def by_poster(self) -> bool:
        return self.author is not None and self.author.pk == self.post.author_id

    @property
    def takes_comments(self) -> bool:
        return not self.archived and all(
            takes_replies(one.status, one.locked, moderated=self.moderated) for one in (self, self.post)
        )


def show_comment(
    comment: Comment, standing: Standing, post: Context, *, level: int = 1, more: More | None = None
) -> ShownComment:
    shown = ShownComment(
        **shared_facts(comment),
        permalink=f"{post.permalink}{int_to_base36(comment.pk)}/",
        archived=post.archived,
        pinned=comment.pk == post.pinned_id and comment.status == Status.VISIBLE,
        post=post,
        parent_id=ThingId(Kind.COMMENT, comment.parent_id) if comment.parent_id else None,
        depth=comment.depth - 1,
        level=level,
        more=more,
    )
    if post.contest_mode and not standing.moderates(comment.community_id):
        shown = replace(shown, score_hidden=True, ups=1, downs=0)
    return as_allowed(shown, comment, standing)
