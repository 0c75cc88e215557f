from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from aiosmtpd.controller import Controller

from benchmarks.servers.machine import HOST
from ops.stack.sockets import free_port


class MailServer:
    def __init__(self) -> None:
        self.port, self.answer = free_port(), "250 OK"
        self.recipients: list[str] = []

    def __enter__(self) -> Self:
        self.server = Controller(self, HOST, self.port, ready_timeout=60)
        self.server.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.server.stop()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    async def handle_DATA(self, server: object, session: object, envelope: Any) -> str:  # noqa: N802
        if self.answer.startswith("250"):
            self.recipients += envelope.rcpt_tos
        return self.answer
