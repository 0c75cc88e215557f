from dataclasses import dataclass

from core.events import Event


@dataclass(frozen=True)
class CommunityAccessChanged(Event):
    community_id: int
