"""The gunicorn that runs Django."""

import os
import socket
import sys
from pathlib import Path

from core import environment
from ops.stack.supervisor import Service

QUEUE_FOR_EACH_WORKER = 128  # about a second of ordinary requests
# systemd's way of handing a server its socket, which is the only one that gunicorn does not then delete.
WITH_SOCKET = 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null'


def cores() -> int:
    """Those that this process may run on, which in a container can be far fewer than the machine's."""
    return len(os.sched_getaffinity(0))


def workers() -> int:
    return environment.whole_number("UPTHREAD_WEB_WORKERS", default=min(cores() + 1, 16), least=1, most=512)


def queue_length() -> int:
    usual = min(workers() * QUEUE_FOR_EACH_WORKER, 4000)
    return environment.whole_number("UPTHREAD_WEB_QUEUE", default=usual, least=1, most=4000)


def service(path: Path) -> Service:
    """The launcher holds the socket, so requests that wait at it outlast any one gunicorn."""
    listener, pid_file = socket.socket(socket.AF_UNIX), path.with_suffix(".pid")
    listener.bind(str(path))
    listener.listen(4096)
    options = [f"--workers={workers()}", "--worker-class=ops.stack.web_worker.Worker", "--preload"]
    options += ["--logger-class=ops.stack.web_worker.Log"]
    options += [f"--pid={pid_file}", "--timeout=60", "--graceful-timeout=10", "--backlog=4096"]
    options += ["--no-control-socket", "--limit-request-line=0"]  # nginx limits it
    return Service(
        name="web",
        command=[
            "/bin/sh",
            "-c",
            WITH_SOCKET,
            "sh",
            sys.executable,
            "-m",
            "gunicorn",
            *options,
            "reddit.wsgi",
        ],
        prepare=lambda: pid_file.unlink(missing_ok=True),
        is_ready=pid_file.exists,  # written once Django is loaded
        popen={"stdin": listener},
        hands_over=True,
    )
