"""Where each PostgreSQL server stands in the write-ahead log. None if it is down."""

import logging
import select
import time

import psycopg
from django.db import DEFAULT_DB_ALIAS, Error, connections

from core.postgres.connections import trust_if_quiet

logger = logging.getLogger(__name__)

ANSWER_WITHIN = 1
# Seconds for which a server that has failed is not asked again.
PRIMARY_REST, REPLICA_REST = 1, 10

_resting_until: dict[str, float] = {}


def committed() -> int | None:
    return _position(DEFAULT_DB_ALIAS, b"SELECT pg_current_wal_flush_lsn() - '0/0'")


def replayed(alias: str) -> int | None:
    """0 for a server that is no replica."""
    return _position(alias, b"SELECT coalesce(pg_last_wal_replay_lsn() - '0/0', 0)")


def rest(alias: str) -> None:
    _resting_until[alias] = time.monotonic() + (PRIMARY_REST if alias == DEFAULT_DB_ALIAS else REPLICA_REST)


def is_resting(alias: str) -> bool:
    return time.monotonic() < _resting_until.get(alias, 0)


def _position(alias: str, question: bytes) -> int | None:
    if is_resting(alias):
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
        rest(alias)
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
