"""gunicorn's worker, which gunicorn imports."""

import time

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
