"""The Unix sockets over which the site's processes talk to each other."""

import secrets
import socket
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

# Below those that the kernel gives to outgoing connections, one of which could take a port first.
SPARE_PORTS = range(20000, 32000)

_claims = ExitStack()


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A folder closed to other users. Socket paths end at about 100 bytes, so it is not in the data."""
    return tempfile.TemporaryDirectory(prefix="upthread-", dir="/tmp", ignore_cleanup_errors=True)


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
