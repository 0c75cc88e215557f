from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class CommunityChanged(Event):
    """It was created or described again, or its number of subscribers has moved."""

    community_id: int


@dataclass(frozen=True)
class CommunityAccessChanged(Event):
    community_id: int


@dataclass(frozen=True)
class FlairChanged(Event):
    """One person's or, with no user, the community's lists."""

    community_id: int
    user_id: int | None = None
