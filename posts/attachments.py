"""What a post can carry besides its text, as the plain values that are cached and shown."""

from datetime import datetime
from typing import NamedTuple, Self
from uuid import UUID

from django.utils import timezone

from core.web.jinja import url
from posts.models import Media, MediaState


class ShownMedia(NamedTuple):
    pk: UUID
    kind: str
    state: str
    error: str | None
    alt: str
    width: int
    height: int
    duration: float | None
    animated: bool

    @classmethod
    def of(cls, media: Media) -> Self:
        return cls._make(getattr(media, name) for name in cls._fields)._replace(error=media.error or None)

    @property
    def is_ready(self) -> bool:
        return self.state == MediaState.READY

    @property
    def url(self) -> str:
        return url("media", self.pk)

    @property
    def preview_url(self) -> str:
        return f"{self.url}/preview"

    @property
    def thumbnail_url(self) -> str:
        return f"{self.url}/thumbnail"


class LinkPreview(NamedTuple):
    title: str | None
    image: ShownMedia | None


class ShownArticle(NamedTuple):
    """Of the piece whose opening the post holds."""

    url: str
    minutes: int
    metered: bool
    cover: ShownMedia | None


class ShownOption(NamedTuple):
    pk: int
    text: str
    votes: int


class ShownPoll(NamedTuple):
    options: tuple[ShownOption, ...]
    closes_at: datetime
    choice: int | None = None  # set by `posts.overlay`

    @property
    def is_closed(self) -> bool:
        return self.closes_at <= timezone.now()

    @property
    def total(self) -> int:
        return sum(option.votes for option in self.options)
