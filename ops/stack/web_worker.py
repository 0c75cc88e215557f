"""Our parts of gunicorn, which it imports itself."""

import logging
import time

from gunicorn.glogging import Logger
from gunicorn.workers.sync import SyncWorker

STAYS_FOR = 30  # seconds; the launcher ends it sooner, once a new master is serving


class Worker(SyncWorker):
    """It goes on serving when its master dies, so that no request has to wait for the next."""

    leaves_at = 0.0

    def is_parent_alive(self) -> bool:
        if super().is_parent_alive():
            return True
        self.leaves_at = self.leaves_at or time.monotonic() + STAYS_FOR
        return time.monotonic() < self.leaves_at


class Log(Logger):
    """Leaves the writing to Django's handler. gunicorn's own would be put back by every SIGHUP."""

    def setup(self, cfg: object) -> None:
        self.loglevel = logging.INFO
        self.error_log.setLevel(self.loglevel)
        self.error_log.propagate = True
