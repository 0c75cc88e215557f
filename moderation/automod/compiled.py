"""The config in force, compiled once in each process."""

import threading
from typing import NamedTuple

from django.conf import settings

from core.caches.caching import Cache
from moderation.automod.language.compiler import compile_config
from moderation.automod.language.rules import Config
from moderation.automod.models import Revision, automod_tag

BYTES_EACH = 30  # for a character or a regex part, as measured on real configs

LATEST: Cache[int | None] = Cache("automod", seconds=600, shared=True)


class Compiled(NamedTuple):
    config: Config
    origin: str
    size: int


# By revision, with the last used at the end. A revision never changes, so nothing here goes stale.
# Not `lru_cache`, which counts entries: one config can be a thousand times the size of another.
_kept: dict[int, Compiled] = {}
_lock = threading.Lock()


def revision_in_force(community_id: int) -> int | None:
    def load() -> int | None:
        revisions = Revision.objects.filter(community=community_id)
        return revisions.order_by("pk").values_list("pk", flat=True).last()

    return LATEST.get(community_id, load, tag=automod_tag(community_id))


def compiled(revision_id: int) -> Compiled:
    if found := _kept.get(revision_id):
        return _keep(revision_id, found)
    revision = Revision.objects.get(pk=revision_id)
    return keep(revision, compile_config(revision.config))


def keep(revision: Revision, config: Config) -> Compiled:
    size = (len(revision.config) + config.regex_weight) * BYTES_EACH
    return _keep(revision.pk, Compiled(config, revision.origin, size))


def _keep(revision_id: int, entry: Compiled) -> Compiled:
    room = settings.AUTOMOD_CACHE_BYTES - entry.size
    with _lock:
        is_new = _kept.pop(revision_id, None) is None
        while is_new and _kept and sum(other.size for other in _kept.values()) > room:
            del _kept[next(iter(_kept))]
        _kept[revision_id] = entry
    return entry
