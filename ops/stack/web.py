"""The gunicorn that runs Django."""

import os
import sys
from pathlib import Path

from ops.stack.sockets import answers
from ops.stack.supervisor import Service


def cores() -> int:
    """Those that this process may run on, which in a container can be far fewer than the machine's."""
    return len(os.sched_getaffinity(0))


def service(socket: Path) -> Service:
    workers = min(cores() + 1, 16)
    options = [f"--bind=unix:{socket}", f"--workers={workers}", "--preload", "--timeout=60"]
    options += ["--graceful-timeout=10", "--no-control-socket", "--limit-request-line=0"]  # nginx limits it
    return Service(
        name="web",
        command=[sys.executable, "-m", "gunicorn", *options, "reddit.wsgi"],
        # Any answer will do: the operator's list of allowed hosts may leave this one out.
        is_ready=lambda: answers(socket, b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n", b"HTTP/"),
    )
