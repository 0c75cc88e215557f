"""The Unix sockets over which the site's processes talk to each other."""

import secrets
import shutil
import socket
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

# Below those that the kernel gives to outgoing connections, one of which could take a port first.
SPARE_PORTS = range(20000, 32000)

_claims = ExitStack()


def socket_folder(name: str = "") -> tempfile.TemporaryDirectory[str]:
    """A folder closed to other users. Socket paths end at about 100 bytes, so it is not in the data."""
    return tempfile.TemporaryDirectory(prefix=f"upthread-{name}", dir="/tmp", ignore_cleanup_errors=True)


def socket_folder_for(data: Path, purpose: str) -> tempfile.TemporaryDirectory[str]:
    """In place of any that a killed launcher left. The caller holds the data folder's `stores` lock."""
    identity = data.stat()  # a copy of the folder has another, so it spares the original's sockets
    name = f"{identity.st_dev:x}.{identity.st_ino:x}-{purpose}-"
    for leftover in Path("/tmp").glob(f"upthread-{name}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    return socket_folder(name)


def answers(path: Path, request: bytes, expected: bytes) -> bool:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(5)
            connection.connect(str(path))
            connection.sendall(request)
            return expected in connection.recv(64)
    except OSError:
        return False


def free_port() -> int:
    """For a throwaway server. No other caller is given it while this process lasts."""
    while True:
        port = secrets.choice(SPARE_PORTS)
        with suppress(OSError), ExitStack() as claim:
            claim.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0upthread port {port}")
            socket.create_server(("127.0.0.1", port)).close()
            _claims.push(claim.pop_all())
            return port
