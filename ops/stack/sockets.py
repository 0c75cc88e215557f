"""The Unix sockets over which the site's processes talk to each other."""

import socket
import tempfile
from pathlib import Path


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
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])
