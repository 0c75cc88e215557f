"""One round of reading for any number of watchers: a trip to Redis, and a query or two for each thread."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping

from comments.live import history
from comments.live.history import Entry, Lost, Place
from comments.live.news import News, event
from comments.live.watchers import Watcher, check_access
from core.outages import OUTAGES

logger = logging.getLogger(__name__)

Found = Mapping[Place, list[Entry] | Lost]


def next_round(watchers: Collection[Watcher], *, check_anyway: bool) -> dict[Watcher, bytes | None]:
    """What to send to those who are behind, who are moved past it. None ends a stream."""
    found = history.read(watcher.place for watcher in watchers)
    if not (found or check_anyway):
        return {}
    news = _load(found)
    # After the rows were read, so that nobody gets what was written once they had been shut out.
    access = check_access(watchers)
    texts: dict[Watcher, bytes | None] = {watcher: None for watcher, has in access.items() if not has}
    ends = {
        place: place._replace(position=(behind if isinstance(behind, Lost) else behind[-1]).position)
        for place, behind in found.items()
    }
    moving = [watcher for watcher, has in access.items() if has and watcher.place in found]
    for watcher in moving:
        entries, loaded = found[watcher.place], news.get(watcher.place.post_id)
        if isinstance(entries, Lost) or not loaded:
            texts[watcher] = event("reset", {}, ends[watcher.place].position)
        else:
            texts[watcher] = loaded.text_for(watcher, entries)
    # Last, so that a round that fails has moved nobody.
    for watcher in moving:
        watcher.place = ends[watcher.place]
    return texts


def _load(found: Found) -> dict[int, News]:
    by_post: defaultdict[int, list[Entry]] = defaultdict(list)
    for place, entries in found.items():
        if not isinstance(entries, Lost):
            by_post[place.post_id] += entries
    news = {}
    for post_id, entries in by_post.items():
        try:
            news[post_id] = News(post_id, entries)
        except OUTAGES:
            raise
        except Exception:  # such as rows that a restored database lacks; the other threads go on
            logger.exception("The watchers of post %s are being reset", post_id)
    return news
