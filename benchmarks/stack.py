"""The throwaway site, started as an operator starts one, and its twin for the yardstick's sake."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from ops.stack import nginx, web
from ops.stack.folder import DataFolder
from ops.stack.sockets import free_port, socket_folder
from ops.stack.supervisor import Service, Supervisor

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Site:
    port: int
    launcher: psutil.Process


@contextmanager
def throwaway_site() -> Iterator[Site]:
    """Django in this process can then be set up, and finds the site's stores."""
    with _supervisor() as supervisor:
        port, data = free_port(), supervisor.folder.root / "site"
        os.environ.update(UPTHREAD_DATA_DIR=str(data), UPTHREAD_RATE_LIMITS="off")
        output = supervisor.folder.logs / "site.log"
        command = [sys.executable, "-P", "-m", "ops.cli", f"--port={port}"]
        supervisor.start(Service("site", command, is_ready=lambda: "Ctrl-C" in output.read_text()))
        yield Site(port, psutil.Process(supervisor.children["site"].process.pid))


@contextmanager
def stock_twin() -> Iterator[int]:
    """The port of the same nginx and gunicorn, with only Django's own middleware."""
    with socket_folder() as sockets, _supervisor() as supervisor:
        port, web_socket = free_port(), Path(sockets) / "web.sock"
        environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "benchmarks.stock_settings"}
        twin = web.service(web_socket)
        supervisor.start(replace(twin, popen=twin.popen | {"env": environment}))
        supervisor.start(nginx.service(supervisor.folder, host=HOST, port=port, web=web_socket, live=[]))
        yield port


@contextmanager
def _supervisor() -> Iterator[Supervisor]:
    with tempfile.TemporaryDirectory(prefix="upthread-bench-") as scratch:
        folder = DataFolder(Path(scratch).resolve())
        folder.create()
        with Supervisor(folder) as supervisor:
            yield supervisor
