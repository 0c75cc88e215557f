"""Who is watching a thread, and whether they still may."""

from collections.abc import Collection
from dataclasses import dataclass

from django_redis import get_redis_connection

from accounts.credentials import Credentials
from comments.live.history import Place
from communities.selectors import closed_communities
from communities.standing import VISITOR, Standing, standing_of
from core.caches.invalidation import generation_key, open_generations
from core.postgres import replicas

LOOK_UPS = 100  # in a round. After a restart of Redis every account needs one, and the rest must not wait.


@dataclass(eq=False, slots=True)
class Watcher:
    place: Place
    community_id: int
    client: str  # whose connections it counts among
    credentials: Credentials | None
    is_page: bool  # it is sent markup
    standing: Standing = VISITOR
    generations: list[bytes] | None = None  # of the credentials' tags, when the standing was read

    def look_up(self) -> bool:
        """Brings their standing up to date. False if they are no longer logged in."""
        if self.credentials:
            # Read first, so that a change during the look-up is seen next time.
            now = open_generations(get_redis_connection().pipeline(), self.credentials.tags).execute()[-1]
            replicas.catch_up()
            if not (holder := self.credentials.holder()):
                return False
            self.standing, self.generations = standing_of(holder).within(self.community_id), now
        return True


def check_access(watchers: Collection[Watcher]) -> dict[Watcher, bool]:
    """Whether each may go on. Those for whom there was no time are left out, and wait for the next round."""
    answers, closed = dict.fromkeys(watchers, True), closed_communities()
    members = [(watcher, watcher.credentials) for watcher in watchers if watcher.credentials]
    keys = [generation_key(tag) for _, credentials in members for tag in credentials.tags]
    generations = get_redis_connection().mget(keys) if keys else []
    outdated = [w for at, (w, _) in enumerate(members) if w.generations != generations[2 * at : 2 * at + 2]]
    for watcher in outdated[:LOOK_UPS]:
        answers[watcher] = watcher.look_up()
    for watcher in outdated[LOOK_UPS:]:
        del answers[watcher]
    for watcher in answers:
        if watcher.community_id in closed and not watcher.standing.is_let_into(watcher.community_id):
            answers[watcher] = False
    return answers
