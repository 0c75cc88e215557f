import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base

LONG_WAIT, REST_AFTER_LONG_WAIT = 2, 6  # seconds


class DatabaseWrapper(base.DatabaseWrapper):
    """A machine that has vanished refuses no connection. Waiting for it each time would hold every worker."""

    resting_until = 0.0

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if (started := time.monotonic()) < self.resting_until:
            raise psycopg.OperationalError("The server has just failed to answer.")
        try:
            return super().get_new_connection(conn_params)
        except psycopg.OperationalError:
            if time.monotonic() > started + LONG_WAIT:
                self.resting_until = time.monotonic() + REST_AFTER_LONG_WAIT
            raise
