"""Shows how far a long command is: as bars on a terminal, and as a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Self

import rich.progress
from rich.console import Console

SECONDS_BETWEEN_LINES = 5


class Progress:
    def __init__(self, output: IO[str]) -> None:
        self.console = Console(file=output, markup=False, highlight=False, soft_wrap=True, emoji=False)
        self.bars = rich.progress.Progress(console=self.console, disable=not self.console.is_terminal)

    def __enter__(self) -> Self:
        self.bars.start()
        return self

    def __exit__(self, *details: object) -> None:
        if self.console.is_terminal:
            self.bars.stop()

    def say(self, text: str) -> None:
        self.console.out(text)

    @contextmanager
    def step(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        task, done, told_at = self.bars.add_task(name, total=total), 0, time.monotonic()

        def advance(amount: int) -> None:
            nonlocal done, told_at
            self.bars.advance(task, amount)
            done += amount
            if total and not self.console.is_terminal and time.monotonic() > told_at + SECONDS_BETWEEN_LINES:
                self.say(f"{name} ... {min(done / total, 1):.0%}")
                told_at = time.monotonic()

        yield advance
        self.bars.update(task, total=1, completed=1)
        if not self.console.is_terminal:
            self.say(f"{name} ... done")
