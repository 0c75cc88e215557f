"""Imports a small and a large dump, beside a running site of their own, as an operator would."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from benchmarks.dumps import Dump
from benchmarks.report import Row, Target
from benchmarks.stack import HOST, Site, throwaway_site
from ops.stack.progress import console, step

RATE, MEMORY = Target("rate", "≥", 5000, "{} {:,}/s"), Target("memory", "<", 500, "{} {} MB")


def imports(comments: int) -> Iterator[Row]:
    with throwaway_site() as site, tempfile.TemporaryDirectory(prefix="upthread-dumps-") as folder:
        runs = []
        for name, first_id, size in (("small", 36**6, comments // 10 or 1), ("large", 36**7, comments)):
            with step(f"Writing a dump of {size:,} comments"):
                files = Dump(name, first_id=first_id).write(Path(folder), size)
            with step("Importing it"):
                seconds, megabytes = _timed_import(files, size)
            _require_searchable(site, name)
            runs.append(megabytes)
            row = Row(
                f"Import of {size:,} comments, with their posts and search index",
                {"rate": size / seconds, "memory": megabytes},
                f"{size / seconds:,.0f} comments/s, {seconds:.0f} s, {megabytes:.0f} MB",
                # Starting up and the last merge of the index take seconds, whatever the size.
                *(([MEMORY], [RATE]) if name == "small" else ([RATE, MEMORY], [])),
            )
            console.print(f"{row.name}: {row.result}")
            yield row
        growth = runs[1] / runs[0]
        yield Row(
            "Import: memory for ten times the rows",
            {"growth": growth},
            f"{growth:.2f} ×",
            [Target("growth", "≤", 1.2, "{} {} ×")],
        )


def _timed_import(files: list[Path], comments: int) -> tuple[float, float]:
    """From the command's start to its end, and the most memory (PSS) that its processes held together."""
    command = [sys.executable, "-P", "-m", "ops.cli", "import_archive", *map(str, files)]
    began, most = time.perf_counter(), 0
    with (
        tempfile.TemporaryFile("w+") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as run,
    ):
        try:
            while run.returncode is None:
                with suppress(psutil.Error):
                    family = [parent := psutil.Process(run.pid), *parent.children(recursive=True)]
                    most = max(most, sum(process.memory_full_info().pss for process in family))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(0.5)
        finally:
            run.terminate()
        seconds = time.perf_counter() - began
        output.seek(0)
        said = output.read()
    if run.returncode or not re.search(f"(?ms)^Comments imported: {comments:,}$.*^Skipped: 0$", said):
        raise SystemExit(f"The benchmark has stopped: the import said\n{said[-2000:]}")
    return seconds, most / 1e6


def _require_searchable(site: Site, community: str) -> None:
    """The newest thread is stored last, so its comments show that the index was not left for later."""
    with httpx.Client(base_url=f"http://{HOST}:{site.port}/v1/", trust_env=False, timeout=30) as client:
        posts = client.get(f"communities/{community}/posts?sort=new&limit=100").json()["posts"]
        newest = next((post for post in posts if post["commentCount"] > 9), posts[-1])
        if not client.get("search", params={"q": "the", "postId": newest["postId"]}).json()["results"]:
            raise SystemExit(f"The benchmark has stopped: search finds nothing in {newest['permalink']}.")
