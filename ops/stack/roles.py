"""The parts of a site that can run on machines of their own."""

import os
import subprocess
import sys
from collections.abc import Collection
from enum import StrEnum
from pathlib import Path

from ops.stack.progress import CannotStart
from ops.stack.supervisor import Service

# Each is met by any one of its settings.
SHARED = [
    ["DATABASE_URL"],
    ["REDIS_URL"],
    ["UPTHREAD_SECRET_KEY"],
    ["UPTHREAD_S3_URL", "UPTHREAD_MEDIA_STORAGE"],
    ["UPTHREAD_S3_URL", "UPTHREAD_ARTICLE_STORAGE"],
]


class Role(StrEnum):
    WEB = "web"
    LIVE = "live"
    WORKER = "worker"
    BEAT = "beat"


def require_shared_state(roles: Collection[Role]) -> None:
    missing = {names[0]: None for names in SHARED if not any(map(is_set, names))}
    if missing and set(roles) != set(Role):
        raise CannotStart(f"With --role, every machine has to use the same stores: set {', '.join(missing)}.")


def is_set(name: str) -> bool:
    return bool(os.environ.get(name, "").strip())


def background(roles: Collection[Role]) -> list[Service]:
    workers = [_worker("fast"), _worker("slow"), *_toxicity_worker()] if Role.WORKER in roles else []
    return workers + ([_celery("beat", "reddit.beat")] if Role.BEAT in roles else [])


def _celery(name: str, *arguments: str) -> Service:
    # glibc would give each thread a heap of its own, and keep in each the most that it ever held.
    command = ["env", "MALLOC_ARENA_MAX=2", sys.executable, "-P", "-m", *arguments]
    # Celery logs what tasks print. Only its own farewell, which is not JSON, goes to the real output.
    return Service(name, command, popen={"stdout": subprocess.DEVNULL})


def _worker(queue: str) -> Service:
    return _celery(f"worker-{queue}", "reddit.worker", queue)


def _toxicity_worker() -> list[Service]:
    if not (model := os.environ.get("UPTHREAD_TOXICITY_MODEL", "").strip()):
        return []
    # The worker runs in another folder. It yields the processor to whatever people are waiting for.
    if model.startswith((".", "~")) or Path(model).is_dir():
        os.environ["UPTHREAD_TOXICITY_MODEL"] = str(Path(model).expanduser().resolve())
    return [Service("worker-toxicity", ["nice", sys.executable, "-P", "-m", "django", "toxicity_worker"])]
