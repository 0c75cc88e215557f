"""Content as one viewer may see it. Templates and serializers get these, never the rows."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.utils.safestring import SafeString

from accounts.models import IMPORTED_PREFIX
from communities.standing import Standing
from core.ids import ThingId
from posts.content import HIDDEN, Content, Status
from posts.models import Image, Post
from posts.visibility import is_whole


class Author(NamedTuple):
    pk: int
    username: str

    @property
    def name(self) -> str:
        return self.username.removeprefix(IMPORTED_PREFIX)

    @property
    def imported(self) -> bool:
        return self.username.startswith(IMPORTED_PREFIX)


@dataclass(frozen=True, kw_only=True)
class Shown:
    thing_id: ThingId
    community_id: int
    status: str
    whole: bool
    author: Author | None
    body: str | None
    body_html: SafeString | None
    removal_reason: str | None
    permalink: str
    ups: int
    downs: int
    created_at: datetime
    edited: bool
    archived: bool
    # Set by `posts.overlay`.
    my_vote: int = 0
    mine: bool = False
    moderated: bool = False

    @property
    def score(self) -> int:
        return self.ups - self.downs

    @property
    def hidden(self) -> bool:
        return self.status in HIDDEN

    @property
    def votable(self) -> bool:
        return self.whole and not self.archived


@dataclass(frozen=True)
class ShownPost(Shown):
    community: str
    kind: str
    title: str | None
    url: str | None
    media: tuple[Image, ...] | None
    nsfw: bool
    comment_count: int

    @property
    def site(self) -> str:
        return (urlsplit(self.url or "").hostname or "").removeprefix("www.")

    @property
    def takes_comments(self) -> bool:
        return not self.archived and takes_replies(self.status, moderated=self.moderated)


def takes_replies(status: str, *, moderated: bool) -> bool:
    # A moderator may answer a removed item, to say why it was removed.
    return status == Status.VISIBLE or (moderated and status in HIDDEN)


def shared_facts(row: Content, standing: Standing) -> dict[str, Any]:
    whole = is_whole(row, standing)
    return {
        "thing_id": row.thing_id,
        "community_id": row.community_id,
        "status": row.status,
        "whole": whole,
        "author": Author(row.author_id, row.author_name)
        if whole and row.author_id and row.author_name
        else None,
        "body": row.body if whole else None,
        "body_html": SafeString(row.body_html) if whole else None,  # sanitised when it was written
        "removal_reason": (row.removal_reason or None) if whole else None,
        "ups": row.ups,
        "downs": row.downs,
        "created_at": row.created_at,
        "edited": whole and row.edited_at is not None,
    }


def show_post(post: Post, standing: Standing) -> ShownPost:
    facts = shared_facts(post, standing)
    whole = facts["whole"]
    return ShownPost(
        **facts,
        permalink=post.get_absolute_url(),
        archived=post.is_archived,
        community=post.community_name,
        kind=post.kind,
        title=post.title if whole else None,
        url=(post.url or None) if whole else None,
        media=post.images if whole else None,
        nsfw=post.nsfw,
        comment_count=post.comment_count,
    )
