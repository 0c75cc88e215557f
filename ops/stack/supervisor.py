"""Starts processes, restarts those that die, and leaves none behind."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

from ops.stack.folder import DataFolder, write_private
from ops.stack.progress import CannotStart, console

START_TIMEOUT = 300  # seconds; PostgreSQL may have a crash to recover from
STOP_TIMEOUT = 15
RESTART_PAUSE = 2
PR_SET_PDEATHSIG = 1


@dataclass
class Service:
    name: str
    command: Sequence[str | Path]
    stop_signal: signal.Signals = signal.SIGTERM
    is_ready: Callable[[], bool] = lambda: True
    popen: dict[str, Any] = field(default_factory=dict)
    prepare: Callable[[], object] = lambda: None  # before each start
    hands_over: bool = False  # its processes serve on until their successor is ready


@dataclass
class Child:
    service: Service
    process: subprocess.Popen[bytes]
    started: float = field(default_factory=time.monotonic)
    dismissed: float = 0


class Supervisor:
    """Use it only while holding the folder's `stores` lock: it ends what an earlier holder left."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.record = folder.run / "sessions"
        self.children: dict[str, Child] = {}
        self.leaving: list[Child] = []
        self.stages: list[list[str]] = []

    def __enter__(self) -> Self:
        self._end_leftovers()
        return self

    def __exit__(self, *exc_info: object) -> None:
        # A second Ctrl-C must not abandon the shutdown half way.
        with _uninterrupted():
            for child in self.leaving:
                _signal_group(child, signal.SIGKILL)
            for stage in reversed(self.stages):
                self._stop([self.children[name] for name in stage if name in self.children])
            self.record.unlink(missing_ok=True)

    def start(self, *services: Service) -> None:
        self.launch(*services)
        self.wait_for(*services)

    def launch(self, *services: Service) -> None:
        """Start services side by side. They will stop before those that were started earlier."""
        self.stages.append([service.name for service in services])
        for service in services:
            self._spawn(service)

    def wait_for(self, *services: Service) -> None:
        deadline = time.monotonic() + START_TIMEOUT
        for service in services:
            while not service.is_ready():
                if self.children[service.name].process.poll() is not None or time.monotonic() > deadline:
                    log = self._log(service)
                    tail = "\n".join(log.read_text(errors="replace").splitlines()[-10:])
                    raise CannotStart(f"{service.name} did not start. The end of {log}:\n{tail}")
                time.sleep(0.05)

    def restart_dead(self) -> None:
        for child in list(self.children.values()):
            status = child.process.poll()
            if status is None or time.monotonic() < child.started + RESTART_PAUSE:
                continue
            service = child.service
            console.print(f"{service.name} stopped ({status}); restarting it. See {self._log(service)}")
            self._succeed(child)
        for child in list(self.leaving):
            self._dismiss(child)

    def replace(self, *services: Service) -> None:
        children = [self.children[service.name] for service in services]
        for child in children:
            if child.service.hands_over:
                self._succeed(child)
        self._stop(others := [child for child in children if not child.service.hands_over])
        for child in others:
            self._spawn(child.service)

    def _succeed(self, child: Child) -> None:
        if child.service.hands_over:
            self.leaving.append(child)
        else:
            _signal_group(child, signal.SIGKILL)  # a dead master's workers would keep its sockets
        self._spawn(child.service)

    def _dismiss(self, child: Child) -> None:
        if not child.dismissed:
            if not _signal_group(child, 0):
                self.leaving.remove(child)
            elif child.service.is_ready():
                _signal_group(child, child.service.stop_signal)
                child.dismissed = time.monotonic()
        elif time.monotonic() > child.dismissed + STOP_TIMEOUT or not _signal_group(child, 0):
            _signal_group(child, signal.SIGKILL)
            child.process.wait()
            self.leaving.remove(child)
        child.process.poll()

    def _log(self, service: Service) -> Path:
        return self.folder.logs / f"{service.name}.log"

    def _spawn(self, service: Service) -> None:
        def stop_with_parent() -> None:
            if sys.platform == "linux":
                ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, service.stop_signal)

        service.prepare()
        # Python swallows an interrupt that lands in the hooks which it runs around a fork.
        with _uninterrupted(), self._log(service).open("ab") as log:
            process = subprocess.Popen(
                service.command,
                stderr=log,
                start_new_session=True,
                preexec_fn=stop_with_parent,
                **{"cwd": self.folder.run, "stdin": subprocess.DEVNULL, "stdout": log, **service.popen},
            )
            self.children[service.name] = Child(service, process)
            everyone = [*self.children.values(), *self.leaving]
            write_private(self.record, "".join(f"{c.service.name} {c.process.pid}\n" for c in everyone))

    def _stop(self, children: list[Child]) -> None:
        for child in children:
            child.process.send_signal(child.service.stop_signal)
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(STOP_TIMEOUT)
            _signal_group(child, signal.SIGKILL)
            child.process.wait()

    def _end_leftovers(self) -> None:
        """After a kill -9, workers can outlive their masters and hold on to the port."""
        if not self.record.exists():
            return
        sessions = {int(line.split()[1]) for line in self.record.read_text().splitlines()}
        deadline = time.monotonic() + STOP_TIMEOUT
        while leftovers := [p for p in psutil.process_iter() if self._is_ours(p, sessions)]:
            for process in leftovers:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(signal.SIGINT if time.monotonic() < deadline else signal.SIGKILL)
            time.sleep(0.2)

    def _is_ours(self, process: psutil.Process, sessions: set[int]) -> bool:
        # Process ids are reused, so the working directory has to agree as well.
        try:
            workplaces = (self.folder.run, self.folder.postgres)
            return os.getsid(process.pid) in sessions and Path(process.cwd()) in workplaces
        except (psutil.Error, OSError):
            return False


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A request to stop that arrives inside the block takes effect at its end."""
    stoppers = [s for s in signal.Signals if signal.getsignal(s) is signal.default_int_handler]
    heard: list[int] = []
    for stopper in stoppers:
        signal.signal(stopper, lambda number, frame: heard.append(number))
    try:
        yield
    finally:
        for stopper in stoppers:
            signal.signal(stopper, signal.default_int_handler)
        if heard:
            raise KeyboardInterrupt


def _signal_group(child: Child, number: int) -> bool:
    """False if nothing is left of it."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.process.pid, number)
        return True
    return False
