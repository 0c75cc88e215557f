"""Sends a request's reads to a replica, but only to one that has everything the primary has committed.

Before its first read, a request asks the primary where its log ends, and a replica how far it has replayed.
So a replica's answer is as fresh as the primary's, for a writer and for everyone else. A cache asks again
before it builds a value.
"""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django_redis import get_redis_connection

from core.breakers import breaker
from core.postgres import wal_positions

PATIENCE = 0.02  # seconds that a request waits for a replica to catch up
REST_WHEN_BEHIND = 1
STATES = "replicas"


class State(TextChoices):
    IN_STEP = "in step", _("in step")
    BEHIND = "behind", _("behind")
    DOWN = "down", _("down")


class Reading(threading.local):
    may_use_replicas = False
    alias = ""
    may_be_stale = False


_reading = Reading()
_behind_until: dict[str, float] = {}


@contextmanager
def reading() -> Iterator[None]:
    _reading.may_use_replicas, _reading.alias = True, ""
    try:
        yield
    finally:
        _reading.may_use_replicas = _reading.may_be_stale = False


def read_alias() -> str:
    if not _reading.may_use_replicas:
        return DEFAULT_DB_ALIAS
    if connection.in_atomic_block:
        catch_up()
        return DEFAULT_DB_ALIAS
    _reading.alias = _reading.alias or _choose()
    return _reading.alias


def catch_up() -> None:
    """The request's next read will see whatever has been committed by now."""
    _reading.alias = ""


def may_be_stale() -> bool:
    """The request has read from a replica with no primary to check it against. Nothing of that is kept."""
    return _reading.may_be_stale


def pass_over_failed() -> None:
    """After a read has failed: a server has died, or a replica has cancelled the query to go on replaying."""
    for database in connections.all(initialized_only=True):
        if database.errors_occurred:
            database.close()
            wal_positions.rest(database.alias)


def watch() -> None:
    """Notes how the replicas are doing, for staff and for the time when there is no primary to ask."""
    if not settings.REPLICAS or (committed := wal_positions.committed()) is None:
        return
    states = {alias: _state(alias, committed, patience=1).value for alias in settings.REPLICAS}
    # A primary that has just died may have taken the end of its log with it.
    if wal_positions.committed() is not None:
        breaker.attempt(get_redis_connection().hset, STATES, mapping=states)


def last_states() -> dict[str, State]:
    stored = breaker.attempt(get_redis_connection().hgetall, STATES) or {}
    states = {alias.decode(): State(state.decode()) for alias, state in stored.items()}
    return {alias: states[alias] for alias in settings.REPLICAS if alias in states}


class Router:
    """It names a database every time, since a cached row remembers one that this process may not have."""

    def db_for_read(self, model: type, **hints: Any) -> str:
        return read_alias()

    def db_for_write(self, model: type, **hints: Any) -> str:
        catch_up()
        return DEFAULT_DB_ALIAS

    def allow_relation(self, one: object, other: object, **hints: Any) -> bool:
        return True

    def allow_migrate(self, alias: str, app_label: str, **hints: Any) -> bool:
        return alias == DEFAULT_DB_ALIAS


def _choose() -> str:
    awake = [alias for alias in settings.REPLICAS if not wal_positions.is_resting(alias)]
    worth_asking = [alias for alias in awake if time.monotonic() >= _behind_until.get(alias, 0)]
    if not (worth_asking or wal_positions.is_resting(DEFAULT_DB_ALIAS)):
        return DEFAULT_DB_ALIAS
    if (committed := wal_positions.committed()) is None:
        return _best_without_primary(awake)
    for alias in random.sample(worth_asking, len(worth_asking)):
        if _state(alias, committed, PATIENCE) == State.IN_STEP:
            return alias
        _behind_until[alias] = time.monotonic() + REST_WHEN_BEHIND
    return DEFAULT_DB_ALIAS


def _best_without_primary(aliases: list[str]) -> str:
    states = last_states()
    trusted = [alias for alias in aliases if states.get(alias) == State.IN_STEP]
    if not (replayed := {alias: at for alias in trusted if (at := wal_positions.replayed(alias))}):
        return DEFAULT_DB_ALIAS
    _reading.may_be_stale = True
    return max(replayed, key=replayed.__getitem__)


def _state(alias: str, committed: int, patience: float) -> State:
    give_up, pause = time.monotonic() + patience, 0.0005
    while (replayed := wal_positions.replayed(alias)) is not None:
        if replayed >= committed:
            return State.IN_STEP
        if time.monotonic() > give_up:
            return State.BEHIND
        time.sleep(pause)
        pause = min(pause * 2, patience / 4)
    return State.DOWN
