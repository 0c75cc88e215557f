"""The processes that share an import's work, each with a connection of its own."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from django.db import connection

from core.postgres import sql

P = ParamSpec("P")
T = TypeVar("T")


class InThisProcess(Executor):
    def submit(self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(task(*args, **kwargs))
        return done


@contextmanager
def workers(count: int) -> Iterator[Executor]:
    """Enter it before any thread or decoder starts, since the workers are copies of this process."""
    if count == 1 or connection.in_atomic_block:  # no other process can see into a caller's transaction
        yield InThisProcess()
        return
    connection.close()
    gc.freeze()  # or each worker's collector would walk through Django, and so copy its memory
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker)
    try:
        pool.submit(int).result()  # starts them all
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _start_worker() -> None:
    _follow_parent()
    gc.set_threshold(50_000)  # a batch is many objects, which nearly all go without it
    # Plans are kept, those of foreign keys too. One made for a nearly empty table would soon crawl.
    sql.rows("SET enable_seqscan = off; SET jit = off")


def _follow_parent() -> None:
    """Asked to stop, the parent lets the batches in hand finish. If it is killed, they are rolled back."""
    for request in (signal.SIGINT, signal.SIGHUP):
        signal.signal(request, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
