"""Spares each request the `SELECT 1` with which Django checks a connection that it has kept open."""

import select

from django.db import connection


def trust_quiet_connection(**details: object) -> None:
    """A server that ends a connection says so, which leaves something to read. Only then is it checked."""
    if connection.connection and not connection.connection.closed:
        waiting = select.poll()
        waiting.register(connection.connection, select.POLLIN)
        connection.health_check_done = not waiting.poll(0)
