"""Serves the site, or some of its roles, until it is told to stop."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from ops.stack import live, logs, nginx, web
from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart, console, step
from ops.stack.roles import Role, background, is_set, require_shared_state
from ops.stack.sockets import socket_folder_for
from ops.stack.stores import announce_stores, assume, owning_stores, start_stores, supervising
from ops.stack.supervisor import Service, Supervisor

EVERY_INTERFACE = {"0.0.0.0", "::"}


def serve(
    folder: DataFolder, *, host: str, port: int, demo: bool, live_processes: int, roles: Collection[Role]
) -> int:
    require_shared_state(roles)
    folder.create()
    if not (lock := folder.try_lock("site")):
        raise CannotStart(f"Upthread is already running on {folder.root}; stop it or use another --data-dir.")
    reload_wanted, listens = threading.Event(), Role.WEB in roles or Role.LIVE in roles
    signal.signal(signal.SIGUSR1, lambda number, frame: reload_wanted.set())
    try:
        _settle_environment(folder, host, port)
        with (
            owning_stores(folder),
            socket_folder_for(folder.root, "web") as private,
            supervising(folder) as (supervisor, sockets),
        ):
            if listens:
                nginx.require_free_port(host, port)
            start_stores(supervisor, sockets)
            web_socket = Path(private) / "web.sock" if Role.WEB in roles else None
            live_sockets = live.sockets_in(Path(private), live_processes if Role.LIVE in roles else 0)
            behind = [*([web.service(web_socket)] if web_socket else []), *map(live.service, live_sockets)]
            front = nginx.service(folder, host=host, port=port, web=web_socket, live=live_sockets)
            with step(f"Preparing the database{' and starting the web server' if listens else ''}"):
                # Side by side, to save seconds: nothing reaches these servers until nginx is up.
                with _preparing(demo=demo, setup_link=Role.WEB in roles) as preparation:
                    supervisor.launch(*behind)
                    setup_path = preparation.communicate()[0].strip()
                if preparation.returncode:
                    raise CannotStart("Could not prepare the site; the reason is above.")
                supervisor.wait_for(*behind)
            announce_stores(folder)
            workers = background(roles)
            with step("Starting nginx and the workers" if listens and workers else "Starting the rest"):
                supervisor.start(*([front] if listens else []), *workers)
            _welcome(folder, roles, _address(host, port) if listens else "", setup_path)
            _watch(supervisor, reload_wanted, [*behind, *workers])
    except KeyboardInterrupt:
        console.print("Upthread has stopped.")
        return 0
    finally:
        lock.release()


def _settle_environment(folder: DataFolder, host: str, port: int) -> None:
    counts = folder.run / "metrics"
    shutil.rmtree(counts, ignore_errors=True)
    counts.mkdir(exist_ok=True)
    os.environ.update(UPTHREAD_DATA_DIR=str(folder.root), UPTHREAD_BEHIND_NGINX="on")
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counts)
    hosts = "*" if host in EVERY_INTERFACE else f"localhost,127.0.0.1,{f'[{host}]' if ':' in host else host}"
    if not is_set("UPTHREAD_ALLOWED_HOSTS"):
        assume("UPTHREAD_ALLOWED_HOSTS", hosts)
    # Never the Host header: whoever asks for a reset link chooses that.
    if is_set("UPTHREAD_EMAIL_URL") and not is_set("UPTHREAD_SITE_URL"):
        if host in EVERY_INTERFACE:
            raise CannotStart("Links in mail need the site's address: set UPTHREAD_SITE_URL.")
        assume("UPTHREAD_SITE_URL", _address(host, port))


def _address(host: str, port: int) -> str:
    return f"http://{nginx.authority('localhost' if host in EVERY_INTERFACE else host, port)}"


@contextmanager
def _preparing(*, demo: bool = False, setup_link: bool = False) -> Iterator[subprocess.Popen[str]]:
    """In a process of its own, so that the long-lived launcher never loads Django."""
    options = [*(["--demo"] if demo else []), *([] if setup_link else ["--no-setup-link"])]
    command = [sys.executable, "-P", "-m", "django", "prepare_site", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def _watch(supervisor: Supervisor, reload_wanted: threading.Event, ours: list[Service]) -> NoReturn:
    while True:
        time.sleep(0.25)
        supervisor.restart_dead()
        logs.rotate(supervisor.folder)
        if reload_wanted.is_set():
            reload_wanted.clear()
            with _preparing() as preparation:
                preparation.communicate()
            if preparation.returncode:
                console.print("Nothing was reloaded; the reason is above.")
            else:
                supervisor.replace(*ours)
                console.print("Upthread has been reloaded.")


def _welcome(folder: DataFolder, roles: Collection[Role], address: str, setup_path: str) -> None:
    part = "" if set(roles) == set(Role) else f" as {', '.join(sorted(set(roles)))}"
    lines = [f"\nUpthread is running{part}{f' at {address}/' if address else '.'}"]
    if setup_path:
        public = os.environ.get("UPTHREAD_SITE_URL", "") if is_set("UPTHREAD_TRUSTED_PROXIES") else ""
        link = (public.strip().rstrip("/") or address) + setup_path
        lines.append(f"Create the first administrator (the link works once): {link}")
    lines.append(f"Data and logs are in {folder.root}. Ctrl-C stops everything.")
    print("\n".join(lines), flush=True)
