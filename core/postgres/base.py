import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base, client

LONG_WAIT, REST_AFTER_LONG_WAIT = 2, 6  # seconds


class Client(client.DatabaseClient):
    """For `dbshell`, which would overlook a socket that is named in the address's query."""

    @classmethod
    def settings_to_cmd_args_env(cls, settings_dict: dict[str, Any], parameters: Any) -> Any:
        options = settings_dict["OPTIONS"]
        place = {name.upper(): options[name] for name in ("host", "port") if name in options}
        return super().settings_to_cmd_args_env(settings_dict | place, parameters)


class DatabaseWrapper(base.DatabaseWrapper):
    """A machine that has vanished refuses no connection. Waiting for it each time would hold every worker."""

    client_class = Client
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
