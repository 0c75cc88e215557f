"""Who is watching a thread, and whether they still may."""

from collections.abc import Collection
from dataclasses import dataclass

from django_redis import get_redis_connection

from accounts.credentials import Credentials
from comments.live.history import Place
from communities.selectors import closed_communities
from communities.standing import VISITOR, Standing, standing_of
from core.invalidation import generation_key, open_generations


@dataclass(eq=False, slots=True)
class Watcher:
    place: Place
    community_id: int
    client: str  # whose connections it counts among
    credentials: Credentials | None
    is_page: bool  # it is sent markup
    standing: Standing = VISITOR
    generations: list[bytes] | None = None  # of the credentials' tags, when the standing was read


def without_access(watchers: Collection[Watcher]) -> set[Watcher]:
    """Brings their standing up to date, and returns those who have lost the thread or their log-in."""
    lost, closed = set(), closed_communities()
    members = [(watcher, watcher.credentials) for watcher in watchers if watcher.credentials]
    keys = [generation_key(tag) for _, credentials in members for tag in credentials.tags]
    generations = get_redis_connection().mget(keys) if keys else []
    for index, (watcher, credentials) in enumerate(members):
        if watcher.generations != generations[2 * index : 2 * index + 2]:
            # Read first, so that a change during the look-up is seen next time.
            opening = open_generations(get_redis_connection().pipeline(), credentials.tags)
            now = opening.execute()[-1]
            if holder := credentials.holder():
                watcher.standing, watcher.generations = standing_of(holder).within(watcher.community_id), now
            else:
                lost.add(watcher)
    return lost | {
        watcher
        for watcher in watchers
        if watcher.community_id in closed and not watcher.standing.is_let_into(watcher.community_id)
    }
