import os
import signal
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ops.stack import store_user
from ops.stack.folder import DataFolder
from ops.stack.supervisor import Service, Supervisor

HOST = "127.0.0.1"


@dataclass
class Server:
    """One that stays dead until it is started again."""

    supervisor: Supervisor
    service: Service

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(self.supervisor.children[self.service.name].process.pid)

    def start(self) -> None:
        self.supervisor.start(self.service)

    def kill(self) -> None:
        signal_all(self.process, signal.SIGKILL)
        self.supervisor.children[self.service.name].process.wait()

    @contextmanager
    def killed(self) -> Iterator[None]:
        self.kill()
        try:
            yield
        finally:
            self.start()


@contextmanager
def machine() -> Iterator[Supervisor]:
    """Its folder is short enough for sockets, and the stores' user may write to its `run`."""
    with tempfile.TemporaryDirectory(prefix="upthread-", dir="/tmp") as scratch:
        (folder := DataFolder(Path(scratch))).create()
        folder.root.chmod(0o711)
        store_user.hand_over(folder.run)
        with Supervisor(folder) as supervisor:
            yield supervisor


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def signal_all(parent: psutil.Process, number: int) -> list[psutil.Process]:
    for process in (family := [parent, *parent.children(recursive=True)]):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
    return family


@contextmanager
def frozen(*processes: psutil.Process) -> Iterator[None]:
    try:
        for process in processes:
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGSTOP)
        yield
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGCONT)
