"""`python -m reddit.worker QUEUE`. The `celery` command would also load its shell, which takes 10 MB."""

import socket
import sys

from reddit.celery import app

ALONE = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}


def main(queue: str) -> None:
    # Slow work mostly waits, on other servers or on a video's converter. No wait may hold up the rest.
    pool = {"pool_cls": "solo"} if queue == "fast" else {"pool_cls": "threads", "concurrency": 8}
    name = f"{queue}@{socket.gethostname()}"
    worker = app.Worker(hostname=name, queues=[queue], loglevel="WARNING", quiet=True, **pool, **ALONE)
    worker.start()
    sys.exit(worker.exitcode)


if __name__ == "__main__":
    main(sys.argv[1])
