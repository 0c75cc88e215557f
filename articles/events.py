from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class ArticlePublished(Event):
    """For the first time."""

    post_id: int


@dataclass(frozen=True)
class ArticleDisowned(Event):
    """Its writer's account has been deleted, and their images with it."""

    post_id: int


@dataclass(frozen=True)
class PageOutdated(Event):
    post_id: int


@dataclass(frozen=True)
class PagesOutdated(Event):
    """Those of a community or, with none, those that were drawn for another release or other settings."""

    community_id: int | None = None


@dataclass(frozen=True)
class PageReplaced(Event):
    """Its file has been written or deleted."""

    post_id: int
    path: str
