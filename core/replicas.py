"""Sends a request's reads to a replica, but only to one that has everything the primary has committed.

Before its first read, a request asks the primary where its log ends, and a replica how far it has replayed.
So a replica's answer is as fresh as the primary's, for a writer and for everyone else. A cache asks again
before it builds a value.
"""

import logging
import random
import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django_redis import get_redis_connection

from core.breakers import breaker
from core.connections import trust_if_quiet

logger = logging.getLogger(__name__)

COMMITTED = b"SELECT pg_current_wal_flush_lsn() - '0/0'"
REPLAYED = b"SELECT coalesce(pg_last_wal_replay_lsn() - '0/0', 0)"
PATIENCE = 0.02  # seconds that a request waits for a replica to catch up
ANSWER_WITHIN = 1
REST_WHEN_BEHIND, REST_WHEN_DOWN = 1, 10
STATES = "replicas"


class State(TextChoices):
    IN_STEP = "in step", _("in step")
    BEHIND = "behind", _("behind")
    DOWN = "down", _("down")


class Reading(threading.local):
    may_use_replicas = False
    alias = ""
    was_used = may_be_stale = False


_reading = Reading()
_resting_until: dict[str, float] = {}


@contextmanager
def reading() -> Iterator[None]:
    _reading.may_use_replicas, _reading.alias = True, ""
    try:
        yield
    finally:
        _reading.may_use_replicas = _reading.was_used = _reading.may_be_stale = False


def read_alias() -> str:
    if not _reading.may_use_replicas:
        return DEFAULT_DB_ALIAS
    if connection.in_atomic_block:
        catch_up()
        return DEFAULT_DB_ALIAS
    if not _reading.alias:
        _reading.alias = _choose()
        _reading.was_used |= _reading.alias != DEFAULT_DB_ALIAS
    return _reading.alias


def catch_up() -> None:
    """The request's next read will see whatever has been committed by now."""
    _reading.alias = ""


def may_be_stale() -> bool:
    """The request has read from a replica with no primary to check it against. Nothing of that is kept."""
    return _reading.may_be_stale


def was_used() -> bool:
    return _reading.was_used


def watch() -> None:
    """Notes how the replicas are doing, for staff and for the time when there is no primary to ask."""
    if not settings.REPLICAS or (committed := _position(DEFAULT_DB_ALIAS, COMMITTED)) is None:
        return
    states = {alias: _state(alias, committed, patience=1).value for alias in settings.REPLICAS}
    # A primary that has just died may have taken the end of its log with it.
    if _position(DEFAULT_DB_ALIAS, COMMITTED) is not None:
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
    if not (awake := [alias for alias in settings.REPLICAS if not _is_resting(alias)]):
        return DEFAULT_DB_ALIAS
    if (committed := _position(DEFAULT_DB_ALIAS, COMMITTED)) is None:
        return _best_without_primary(awake)
    for alias in random.sample(awake, len(awake)):
        if (state := _state(alias, committed, PATIENCE)) == State.IN_STEP:
            return alias
        if state == State.BEHIND:
            _rest(alias, REST_WHEN_BEHIND)
    return DEFAULT_DB_ALIAS


def _best_without_primary(aliases: list[str]) -> str:
    states = last_states()
    trusted = [alias for alias in aliases if states.get(alias, State.IN_STEP) == State.IN_STEP]
    if not (replayed := {alias: at for alias in trusted if (at := _position(alias, REPLAYED))}):
        return DEFAULT_DB_ALIAS
    _reading.may_be_stale = True
    return max(replayed, key=replayed.__getitem__)


def _state(alias: str, committed: int, patience: float) -> State:
    give_up, pause = time.monotonic() + patience, 0.0005
    while (replayed := _position(alias, REPLAYED)) is not None:
        if replayed >= committed:
            return State.IN_STEP
        if time.monotonic() > give_up:
            return State.BEHIND
        time.sleep(pause)
        pause = min(pause * 2, patience / 4)
    return State.DOWN


def _position(alias: str, question: bytes) -> int | None:
    """None if the server is down."""
    if _is_resting(alias):
        return None
    database = connections[alias]
    try:
        trust_if_quiet(database)
        database.close_if_health_check_failed()
        database.ensure_connection()
        return _ask(database.connection.pgconn, question)
    except (Error, psycopg.Error, TimeoutError) as error:
        logger.warning("The database %s is being passed over: %s", alias, error)
        database.close()
        _rest(alias, REST_WHEN_BEHIND if alias == DEFAULT_DB_ALIAS else REST_WHEN_DOWN)
        return None


def _ask(server: psycopg.pq.abc.PGconn, question: bytes) -> int:
    """Below psycopg's cursors, which would wait on a frozen server for ever."""
    server.send_query(question)
    arrivals, results = select.poll(), []
    arrivals.register(server.socket, select.POLLIN)
    while True:
        while server.is_busy():
            if not arrivals.poll(ANSWER_WITHIN * 1000):
                raise TimeoutError("it does not answer")
            server.consume_input()
        if (result := server.get_result()) is None:
            break
        results.append(result)
    if failed := [result for result in results if result.status != psycopg.pq.ExecStatus.TUPLES_OK]:
        raise psycopg.OperationalError(failed[0].get_error_message())
    return int(results[0].get_value(0, 0) or 0)


def _rest(alias: str, seconds: float) -> None:
    _resting_until[alias] = time.monotonic() + seconds


def _is_resting(alias: str) -> bool:
    return time.monotonic() < _resting_until.get(alias, 0)
