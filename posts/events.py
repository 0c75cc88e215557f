import secrets
from dataclasses import dataclass, field

from core.events import Event


@dataclass(frozen=True)
class PostsChanged(Event):
    """They were created, edited, removed, restored or deleted."""

    ids: list[int]


@dataclass(frozen=True)
class PostRevised(Event):
    """Its text or its status has changed."""

    post_id: int
    is_gone: bool = False
    # Tells an event that is handled twice from two that are alike.
    token: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(frozen=True)
class PostsImported(Event):
    community_id: int


@dataclass(frozen=True)
class ContentImported(Event):
    kind: int
    ids: list[int]


@dataclass(frozen=True)
class CrosspostsChanged(Event):
    """The title that they borrowed has been erased or changed."""

    ids: list[int]


@dataclass(frozen=True)
class FilesDiscarded(Event):
    names: list[str]


@dataclass(frozen=True)
class LinkPosted(Event):
    post_id: int
