"""Thousands of watchers of one stream, in a process of their own.

It prints a line once all are connected. When its input closes, it prints what they received, as JSON.
"""

import json
import re
import selectors
import socket
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.stack import HOST
from ops.stack.live import allow_many_connections

# In each comment: its number, and when it was sent.
STAMP = re.compile(rb"Stamp(\d+)x(\d+)x")
AT_ONCE = 100


def stamp(number: int) -> str:
    return f"Stamp{number}x{int(time.monotonic() * 1000)}x"


@dataclass(slots=True)
class Watcher:
    tail: bytes = b""
    expected: int = 0
    is_open: bool = False


class Crowd:
    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()
        self.selector.register(sys.stdin, selectors.EVENT_READ)
        self.delays: Counter[int] = Counter()  # in milliseconds
        self.open = self.out_of_turn = self.dropped = 0

    def connect(self, port: int, requests: list[bytes]) -> None:
        for count, request in enumerate(requests, 1):
            connection = socket.create_connection((HOST, port))
            connection.sendall(request)
            self.selector.register(connection, selectors.EVENT_READ, Watcher())
            while count - self.open - self.dropped > (AT_ONCE if count < len(requests) else 0):
                if not self.listen():
                    return

    def listen(self) -> bool:
        """False when it is time to stop."""
        for key, _ in self.selector.select():
            if not isinstance(key.fileobj, socket.socket):
                return False
            if received := key.fileobj.recv(2**18):
                self._take(key.data, received)
            else:
                self.selector.unregister(key.fileobj)
                self.dropped += 1
        return True

    def _take(self, watcher: Watcher, received: bytes) -> None:
        if not watcher.is_open and received.startswith(b"HTTP/1.1 200"):
            watcher.is_open = True
            self.open += 1
        events, _, watcher.tail = (watcher.tail + received).rpartition(b"\n\n")
        now = int(time.monotonic() * 1000)
        for number, sent in STAMP.findall(events):
            self.out_of_turn += int(number) != watcher.expected
            watcher.expected = int(number) + 1
            self.delays[now - int(sent)] += 1


def main() -> None:
    allow_many_connections()
    crowd = Crowd()
    crowd.connect(int(sys.argv[1]), Path(sys.argv[2]).read_bytes().split(b"\0"))
    print(crowd.open, flush=True)
    while crowd.listen():
        pass
    print(json.dumps({"delays": sorted(crowd.delays.items()), "faults": crowd.out_of_turn + crowd.dropped}))


if __name__ == "__main__":
    main()
