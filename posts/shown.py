"""Content as one viewer may see it. Templates and serializers get these, never the rows."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django.utils.safestring import SafeString

from accounts.models import Viewer
from core.ids import ThingId
from posts.content import HIDDEN, Content, Status
from posts.models import Media, Post


@dataclass(frozen=True)
class Author:
    name: str
    username: str
    imported: bool


@dataclass(frozen=True)
class Shown:
    thing_id: ThingId
    status: str
    whole: bool
    author: Author | None
    body: str | None
    body_html: SafeString | None
    removal_reason: str | None
    permalink: str
    ups: int
    downs: int
    my_vote: int
    created_at: datetime
    edited: bool
    archived: bool
    mine: bool
    moderated: bool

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
    media: list[Media] | None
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


def shared_facts(row: Content, viewer: Viewer) -> dict[str, Any]:
    whole = bool(row.is_whole)
    author = row.author if whole else None
    return {
        "thing_id": row.thing_id,
        "status": row.status,
        "whole": whole,
        "author": author and Author(author.display_name, author.username, author.is_imported),
        "body": row.body if whole else None,
        "body_html": SafeString(row.body_html) if whole else None,  # sanitised when it was written
        "removal_reason": (row.removal_reason or None) if whole else None,
        "ups": row.as_viewer_sees("ups"),
        "downs": row.as_viewer_sees("downs"),
        "my_vote": row.own_vote or 0,
        "created_at": row.created_at,
        "edited": whole and row.edited_at is not None,
        "mine": author is not None and author.pk == viewer.pk,
        "moderated": row.is_moderated,
    }


def show_post(post: Post, viewer: Viewer) -> ShownPost:
    return ShownPost(
        **shared_facts(post, viewer),
        permalink=post.get_absolute_url(),
        archived=post.is_archived,
        community=post.community.name,
        kind=post.kind,
        title=post.title if post.is_whole else None,
        url=(post.url or None) if post.is_whole else None,
        media=list(post.media.all()) if post.is_whole else None,
        nsfw=post.nsfw,
        comment_count=post.as_viewer_sees("comment_count"),
    )
