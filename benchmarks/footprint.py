"""What the site takes up: memory on the server, and bytes on the wire."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin

import psutil

from benchmarks.calls import Call
from benchmarks.loads import Loads
from benchmarks.report import Row, Target
from benchmarks.stack import Site

ASSET = re.compile(r'(?:href=|src=|import ?|from )"((?:/static|\.)/[^"]+)"')


def memory(site: Site) -> Iterator[Row]:
    processes = []
    for process in (site.launcher, *site.launcher.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's helpers come and go
            processes.append((process.cmdline(), process.memory_full_info().pss / 1e6))
    total = sum(size for _, size in processes)
    worker = max(size for command, size in processes if "gunicorn" in command)
    yield Row(
        "Memory (PSS) after the run",
        {"total": total, "web_worker": worker},
        f"{total:.0f} MB in {len(processes)} processes, largest web worker {worker:.0f} MB",
        [Target("total", "<", 1200, "{} {:,} MB"), Target("web_worker", "<", 150, "web worker {} {} MB")],
        [Target("total", "<", 700, "{} {} MB")],
    )


def weight(site: Site, loads: Loads) -> Iterator[Row]:
    sizes: dict[str, float] = {}
    page = replace(loads.thread(), person=loads.readers[0])
    waiting = [page]
    while waiting:
        if (call := waiting.pop()).path not in sizes:
            answer = call.send(site.port).checked()
            sizes[call.path] = len(answer.content) / 1000
            waiting += [Call(urljoin(call.path, address)) for address in ASSET.findall(answer.text)]
    total = sum(sizes.values())
    yield Row(
        "Weight of a thread page, gzipped",
        {"total": total, "page": sizes[page.path]},
        f"{total:.0f} KB in {len(sizes)} files, of which the page is {sizes[page.path]:.0f} KB",
        [Target("total", "<", 100, "{} {} KB")],
        [Target("total", "<", 60, "{} {} KB")],
    )
