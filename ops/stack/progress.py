"""What the launcher tells the person at the terminal."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


class CannotStart(Exception):
    """A cause that the operator can fix; it is printed without a traceback."""


@contextmanager
def step(doing: str) -> Iterator[None]:
    started = time.monotonic()
    with console.status(f"{doing} ..."):
        yield
    console.print(f"{doing} ... done in {time.monotonic() - started:.1f} s")
