"""Content as one viewer may see it. Templates and serializers get these, never the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, ClassVar, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

from django.utils.safestring import SafeString

from accounts.models import ERASED_PREFIX, IMPORTED_PREFIX
from communities.models import Flair
from communities.standing import VISITOR, Standing
from core.ids import Kind, ThingId
from core.markdown import excerpt
from posts.attachments import LinkPreview, ShownArticle, ShownMedia, ShownPoll
from posts.content import HIDDEN, AwardCount, Content, Status
from posts.models import Post, PostKind
from posts.visibility import is_whole
from votes.models import Shelf


class Author(NamedTuple):
    pk: int
    username: str
    flair: Flair | None
    is_moderator: bool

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
    edited_at: datetime | None
    archived: bool
    locked: bool
    pinned: bool
    distinguished: bool
    awards: tuple[AwardCount, ...]
    score_hidden: bool = False  # its totals are then those of a new item
    # Set by `posts.overlay`.
    shelves: int = 0
    my_vote: int = 0
    mine: bool = False
    moderated: bool = False  # the viewer may remove, lock and pin it
    blocked: bool = False

    # What a placeholder has in place of its content.
    BLANK: ClassVar[dict[str, Any]] = {
        **dict.fromkeys(["author", "body", "body_html", "removal_reason", "edited_at"]),
        "whole": False,
        "distinguished": False,
        "awards": (),
    }

    def as_placeholder(self) -> Self:
        return replace(self, **self.BLANK)

    @property
    def in_context(self) -> str:
        return self.permalink

    @property
    def reading_address(self) -> str:
        return self.permalink

    @property
    def edited(self) -> bool:
        return self.edited_at is not None

    @property
    def excerpt(self) -> str:
        return excerpt(self.body_html or "")

    @property
    def status_name(self) -> str:
        return str(Status(self.status).label)

    @property
    def saved(self) -> bool:
        return bool(self.shelves & Shelf.SAVED)

    @property
    def muted(self) -> bool:
        return bool(self.shelves & Shelf.MUTED)

    @property
    def score(self) -> int:
        return self.ups - self.downs

    @property
    def hidden(self) -> bool:
        return self.status in HIDDEN

    @property
    def votable(self) -> bool:
        return self.whole and not self.archived


S = TypeVar("S", bound=Shown)


@dataclass(frozen=True)
class ShownPost(Shown):
    community: str
    kind: str
    title: str | None
    url: str | None
    media: tuple[ShownMedia, ...] | None
    preview: LinkPreview | None
    poll: ShownPoll | None
    article: ShownArticle | None
    crosspost_of: ThingId | None
    original: "ShownPost | None"  # None too while its community is private
    flair: Flair | None
    nsfw: bool
    spoiler: bool
    comment_count: int
    claps: int
    suggested_sort: str | None
    contest_mode: bool

    BLANK = Shown.BLANK | dict.fromkeys(
        ["title", "url", "media", "preview", "poll", "article", "crosspost_of", "original", "flair"]
    )

    @property
    def dismissed(self) -> bool:
        """The reader has hidden it from their listings."""
        return bool(self.shelves & Shelf.HIDDEN)

    @property
    def veiled(self) -> bool:
        return self.nsfw or self.spoiler

    @property
    def picture(self) -> ShownMedia | None:
        """The one that stands for it."""
        if self.original:
            return self.original.picture
        if self.article:
            return self.article.cover
        first = self.media[0] if self.media else self.preview.image if self.preview else None
        return first if first and first.is_ready else None

    @property
    def reading_address(self) -> str:
        return self.article.url if self.article else self.permalink

    @property
    def site(self) -> str:
        return (urlsplit(self.url or "").hostname or "").removeprefix("www.")

    @property
    def takes_comments(self) -> bool:
        return not self.archived and takes_replies(self.status, self.locked, moderated=self.moderated)


def takes_replies(status: str, locked: bool, *, moderated: bool) -> bool:
    # A moderator may answer a removed or locked item, to say why.
    return status != Status.DELETED if moderated else status == Status.VISIBLE and not locked


def shared_facts(row: Content) -> dict[str, Any]:
    """Of the whole item. The caller passes what it makes of them through `as_allowed`."""
    author = None
    if row.author_id and row.author_name and not row.author_name.startswith(ERASED_PREFIX):
        author = Author(row.author_id, row.author_name, _flair(row.author_flair), bool(row.by_moderator))
    return {
        "thing_id": row.thing_id,
        "community_id": row.community_id,
        "status": row.status,
        "whole": True,
        "author": author,
        "body": row.body,
        "body_html": SafeString(row.body_html),  # sanitised when it was written
        "removal_reason": row.removal_reason or None,
        "ups": row.ups,
        "downs": row.downs,
        "created_at": row.created_at,
        "edited_at": row.edited_at,
        "locked": row.locked,
        "distinguished": row.distinguished,
        "awards": row.awards,
    }


def as_allowed(item: S, row: Content, standing: Standing) -> S:
    return item if is_whole(row, standing) else item.as_placeholder()


def show_post(post: Post, standing: Standing) -> ShownPost:
    is_link, original_id = post.kind == PostKind.LINK, post.kind == PostKind.CROSSPOST and post.original_id
    preview = LinkPreview(post.link_title or None, next(iter(post.shown_media), None))
    shown = ShownPost(
        **shared_facts(post),
        permalink=post.get_absolute_url(),
        archived=post.is_archived,
        community=post.community_name,
        kind=post.kind,
        title=post.title,
        url=post.url or None,
        media=() if is_link else post.shown_media,
        preview=preview if any(preview) and is_link else None,
        poll=post.shown_poll,
        article=post.shown_article,
        crosspost_of=ThingId(Kind.POST, original_id) if original_id else None,
        original=show_post(post.public_original, VISITOR) if post.public_original else None,
        flair=_flair(post.worn_flair),
        nsfw=post.nsfw,
        spoiler=post.spoiler,
        comment_count=post.comment_count,
        claps=post.claps,
        pinned=post.pin_slot is not None,
        suggested_sort=post.suggested_sort or None,
        contest_mode=post.contest_mode,
    )
    return as_allowed(shown, post, standing)


def _flair(row: Sequence[str] | None) -> Flair | None:
    return Flair(row[0], row[1], row[2]) if row and row[1] else None
