"""Serves the site: every process, from the stores to nginx, until it is told to stop."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ops.stack import live, nginx, web
from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart, console, step
from ops.stack.sockets import socket_folder
from ops.stack.stores import announce_stores, owning_stores, start_stores, supervising
from ops.stack.supervisor import Service

EVERY_INTERFACE = {"0.0.0.0", "::"}


def serve(folder: DataFolder, *, host: str, port: int, demo: bool, live_processes: int) -> int:
    folder.create()
    if not (lock := folder.try_lock("site")):
        raise CannotStart(f"Upthread is already running on {folder.root}; stop it or use another --data-dir.")
    os.environ.update(UPTHREAD_DATA_DIR=str(folder.root), UPTHREAD_BEHIND_NGINX="on")
    hosts = "*" if host in EVERY_INTERFACE else f"localhost,127.0.0.1,{f'[{host}]' if ':' in host else host}"
    os.environ.setdefault("UPTHREAD_ALLOWED_HOSTS", hosts)
    try:
        _settle_address_for_mail(host, port)
        with owning_stores(folder), socket_folder() as private, supervising(folder) as (supervisor, sockets):
            nginx.require_free_port(host, port)
            start_stores(supervisor, sockets)
            web_socket = Path(private) / "web.sock"
            live_sockets = live.sockets_in(Path(private), live_processes)
            front = nginx.service(folder, host=host, port=port, web=web_socket, live=live_sockets)
            behind = [web.service(web_socket), *map(live.service, live_sockets)]
            with step("Preparing the database and starting the web server"):
                # Side by side, to save seconds: nothing reaches these servers until nginx is up.
                with _preparing(demo=demo) as preparation:
                    supervisor.launch(*behind)
                    setup_path = preparation.communicate()[0].strip()
                if preparation.returncode:
                    raise CannotStart("Could not prepare the site; the reason is above.")
                supervisor.wait_for(*behind)
            announce_stores(folder)
            with step("Starting nginx and the workers"):
                supervisor.start(front, _worker("fast"), _worker("slow"), _beat(), *_toxicity_worker())
            _welcome(
                folder, nginx.authority("localhost" if host in EVERY_INTERFACE else host, port), setup_path
            )
            while True:
                time.sleep(0.25)
                supervisor.restart_dead()
    except KeyboardInterrupt:
        console.print("Upthread has stopped.")
        return 0
    finally:
        lock.release()


def _settle_address_for_mail(host: str, port: int) -> None:
    # Never the Host header: whoever asks for a reset link chooses that.
    if (
        os.environ.get("UPTHREAD_EMAIL_URL", "").strip()
        and not os.environ.get("UPTHREAD_SITE_URL", "").strip()
    ):
        if host in EVERY_INTERFACE:
            raise CannotStart("Links in mail need the site's address: set UPTHREAD_SITE_URL.")
        os.environ["UPTHREAD_SITE_URL"] = f"http://{nginx.authority(host, port)}"


@contextmanager
def _preparing(*, demo: bool) -> Iterator[subprocess.Popen[str]]:
    """In a process of its own, so that the long-lived launcher never loads Django."""
    command = [sys.executable, "-P", "-m", "django", "prepare_site", *(["--demo"] if demo else [])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def _celery(name: str, *arguments: str) -> Service:
    return Service(name=name, command=[sys.executable, "-m", "celery", "--app=reddit.celery", *arguments])


def _worker(queue: str) -> Service:
    # Slow work mostly waits, on other servers or on a video's converter. No wait may hold up the rest.
    pool = ["--pool=solo"] if queue == "fast" else ["--pool=threads", "--concurrency=6"]
    alone = [*pool, "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return _celery(f"worker-{queue}", "worker", f"--queues={queue}", f"--hostname={queue}@%h", *alone)


def _toxicity_worker() -> list[Service]:
    if not (model := os.environ.get("UPTHREAD_TOXICITY_MODEL", "").strip()):
        return []
    # The worker runs in another folder. It yields the processor to whatever people are waiting for.
    if model.startswith((".", "~")) or Path(model).is_dir():
        os.environ["UPTHREAD_TOXICITY_MODEL"] = str(Path(model).expanduser().resolve())
    return [Service("worker-toxicity", ["nice", sys.executable, "-P", "-m", "django", "toxicity_worker"])]


def _beat() -> Service:
    return _celery("beat", "beat")


def _welcome(folder: DataFolder, authority: str, setup_path: str) -> None:
    lines = [f"\nUpthread is running at http://{authority}/"]
    if setup_path:
        lines.append(f"Create the first administrator (the link works once): http://{authority}{setup_path}")
    lines.append(f"Data and logs are in {folder.root}. Ctrl-C stops everything.")
    print("\n".join(lines), flush=True)
