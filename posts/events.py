from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class PostsChanged(Event):
    """They were created, edited, removed, restored or deleted."""

    ids: list[int]


@dataclass(frozen=True)
class PostsImported(Event):
    community_id: int


@dataclass(frozen=True)
class FilesDiscarded(Event):
    names: list[str]


@dataclass(frozen=True)
class LinkPosted(Event):
    post_id: int
