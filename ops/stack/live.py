"""The uvicorn processes that hold live threads open."""

import resource
import sys
from pathlib import Path

from ops.stack.sockets import answers
from ops.stack.supervisor import Service

OPEN_FILES = 32768


def allow_many_connections() -> int:
    """Each is an open file, and the usual allowance is 1,024. Child processes inherit the new one."""
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(most, OPEN_FILES)), most))
    return min(most, OPEN_FILES)


def sockets_in(folder: Path, count: int) -> list[Path]:
    return [folder / f"live{f'-{number}' if number > 1 else ''}.sock" for number in range(1, count + 1)]


def service(socket: Path) -> Service:
    options = [f"--uds={socket}", "--lifespan=off", "--ws=none", "--no-proxy-headers", "--backlog=4096"]
    options += ["--no-access-log", "--log-level=warning", "--timeout-graceful-shutdown=1"]
    return Service(
        name=socket.stem,
        command=[sys.executable, "-m", "uvicorn", *options, "reddit.asgi:application"],
        is_ready=lambda: answers(socket, b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n", b"HTTP/"),
    )
