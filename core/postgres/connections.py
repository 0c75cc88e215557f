"""Spares each request the `SELECT 1` with which Django checks a connection that it has kept open."""

import select

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper


def trust_quiet_connection(**details: object) -> None:
    trust_if_quiet(connection)


def trust_if_quiet(database: BaseDatabaseWrapper) -> None:
    """A server that ends a connection says so, which leaves something to read. Only then is it checked."""
    if database.connection and not database.connection.closed:
        waiting = select.poll()
        waiting.register(database.connection, select.POLLIN)
        database.health_check_done = not waiting.poll(0)
