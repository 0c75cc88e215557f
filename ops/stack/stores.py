"""Brings up PostgreSQL and Redis for a data folder, unless the environment names servers to use."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core import environment
from ops.stack import postgres, store_user
from ops.stack.folder import DataFolder, write_private
from ops.stack.programs import programs_for
from ops.stack.progress import CannotStart, console, step
from ops.stack.sockets import answers, socket_folder_for
from ops.stack.supervisor import Service, Supervisor

ADDRESSES = {"DATABASE_URL": "PostgreSQL", "REDIS_URL": "Redis"}
# A command that indexed with other values than its site's would undo the site's index.
SEARCH_SETTINGS = ("UPTHREAD_SEARCH_URL", "UPTHREAD_SEARCH_PREFIX", "UPTHREAD_LANGUAGE")
# These say how one process was started, and nothing about the site.
PROCESS_SETTINGS = ("UPTHREAD_DATA_DIR", "UPTHREAD_BEHIND_NGINX", "UPTHREAD_DEBUG", "UPTHREAD_SERVING")
ASSUMED = "UPTHREAD_ASSUMED"  # names the settings that the launcher has filled in


@contextmanager
def supervising(folder: DataFolder) -> Iterator[tuple[Supervisor, Path]]:
    """A supervisor, and the folder for its stores' sockets. The caller holds the `stores` lock."""
    folder.stores_env.unlink(missing_ok=True)
    with socket_folder_for(folder.root, "stores") as sockets, Supervisor(folder) as supervisor:
        try:
            yield supervisor, Path(sockets)
        finally:
            folder.stores_env.unlink(missing_ok=True)


def start_stores(supervisor: Supervisor, sockets: Path, *, durable: bool = True) -> None:
    """Start the stores that the environment does not name, and name them there."""
    if not (missing := [store for name, store in ADDRESSES.items() if not os.environ.get(name)]):
        return
    programs = programs_for(supervisor.folder)
    store_user.hand_over(sockets)
    with step(f"Starting {' and '.join(missing)}"):
        services = []
        if not os.environ.get("DATABASE_URL"):
            services.append(postgres.service(supervisor.folder, programs, sockets, durable=durable))
            os.environ["DATABASE_URL"] = postgres.url(sockets)
        if not os.environ.get("REDIS_URL"):
            services.append(_redis(programs, sockets / "redis.sock"))
            os.environ["REDIS_URL"] = f"unix://{sockets / 'redis.sock'}"
        supervisor.start(*services)


def site_settings() -> dict[str, str]:
    names = sorted(name for name in os.environ if name.startswith("UPTHREAD_"))
    return {name: os.environ[name] for name in names if name not in PROCESS_SETTINGS}


def assume(name: str, value: str) -> None:
    os.environ[name] = value
    os.environ[ASSUMED] = f"{os.environ.get(ASSUMED, '')} {name}".strip()


def chosen_settings() -> dict[str, str]:
    assumed = {ASSUMED, *os.environ.get(ASSUMED, "").split()}
    return {name: value for name, value in site_settings().items() if name not in assumed}


def announce_stores(folder: DataFolder) -> None:
    """Let commands in other terminals find the stores, and use them with the same settings."""
    values = {name: os.environ.get(name, "").strip() for name in ADDRESSES} | site_settings()
    write_private(folder.stores_env, "".join(f"{name}={_quoted(text)}\n" for name, text in values.items()))


def require_same_search(folder: DataFolder) -> None:
    announced = environment.announced(folder.stores_env)
    for name in SEARCH_SETTINGS:
        if name in os.environ and os.environ[name].strip() != announced.get(name, "").strip():
            raise CannotStart(
                f"The running site has another {name}. Unset it here, or restart the site with it."
            )


@contextmanager
def owning_stores(folder: DataFolder) -> Iterator[None]:
    """Hold the `stores` lock, after any command that started the stores for itself has finished."""
    if not (lock := folder.try_lock("stores")):
        console.print(f"Waiting for a command that is using {folder.root} to finish ...")
    while not lock:
        time.sleep(0.2)
        lock = folder.try_lock("stores")
    try:
        yield
    finally:
        lock.release()


def _quoted(text: str) -> str:
    """As a JSON string where it has to be, since that keeps any value on one line."""
    is_plain = text.isprintable() and not text.startswith(("'", '"'))
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _redis(programs: Path, socket: Path) -> Service:
    options = {
        "port": "0",
        "unixsocket": str(socket),
        # Redis holds only what can be rebuilt, so it keeps nothing on disk and may forget.
        "save": "",
        "maxmemory": "256mb",
        "maxmemory-policy": "allkeys-lru",
    }
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    return Service(
        name="redis",
        command=[programs / "bin/redis-server", *arguments],
        is_ready=lambda: answers(socket, b"PING\r\n", b"PONG"),
        popen={"cwd": socket.parent, **store_user.popen_options()},
    )
