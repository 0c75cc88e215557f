"""The state of the whole site, which every machine sees alike."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

import redis
from django.conf import settings
from django.core.files.storage import storages
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Count, Min, Q
from django.utils import timezone

from core import events, heartbeats
from core.outages import is_outage
from core.postgres import replicas, sql
from votes.models import Delta

LONG_LAG = 60  # seconds, as in the alert rules


class Backlog(NamedTuple):
    waiting: int = 0
    lag: float = 0  # how long the oldest has been due
    parked: int = 0


@dataclass
class Health:
    stores: dict[str, bool]
    replicas: dict[str, replicas.State]
    silences: dict[str, float | None]
    free_bytes: int
    # These two are unknown while PostgreSQL is down.
    backlogs: dict[str, Backlog] = field(default_factory=dict)
    deltas: int | None = None


def health() -> Health:
    stores = {name: answers(probe) for name, probe in probes().items()}
    free_bytes = shutil.disk_usage(settings.DATA_DIR).free
    found = Health(stores, replicas.last_states(), heartbeats.silences(), free_bytes)
    if stores["postgres"]:
        found.backlogs, found.deltas = _backlogs(), Delta.objects.using(DEFAULT_DB_ALIAS).count()
    return found


def probes() -> dict[str, Callable[[], object]]:
    main, listings = (str(settings.CACHES[alias]["LOCATION"]) for alias in ("default", "listings"))
    found: dict[str, Callable[[], object]] = {"postgres": partial(sql.rows, "SELECT 1")}
    found["redis"] = _redis_at(main).ping
    for name, address in {"redis-listings": listings, "redis-broker": settings.BROKER_REDIS_URL}.items():
        if address not in {main, settings.REDIS_URL}:
            found[name] = _redis_at(address).ping
    return found | {"media": partial(_look_into, "default"), "articles": partial(_look_into, "articles")}


def answers(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception as error:
        if not (is_outage(error) or isinstance(error, redis.RedisError | OSError)):
            raise
        return False
    return True


def _backlogs() -> dict[str, Backlog]:
    now = timezone.now()
    due = Q(parked=False, due_at__lte=now)
    sums = {"waiting": Count("pk", filter=due), "oldest": Min("due_at", filter=due, default=now)}
    by_consumer = events.wanted().using(DEFAULT_DB_ALIAS).values_list("consumer")
    found = {name: Backlog() for name, consumer in settings.EVENT_CONSUMERS.items() if consumer["events"]}
    for name, waiting, oldest, parked in by_consumer.annotate(
        **sums, held=Count("pk", filter=Q(parked=True))
    ):
        found[name] = Backlog(waiting, (now - oldest).total_seconds(), parked)
    return found


@cache
def _redis_at(address: str) -> redis.Redis:
    return redis.Redis.from_url(address, socket_timeout=0.4, socket_connect_timeout=0.4)


def _look_into(storage: str) -> None:
    with suppress(FileNotFoundError):
        storages[storage].listdir("status")
