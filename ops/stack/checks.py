"""What runs on throwaway servers: the tests, the static checks and the benchmark."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from ops.stack import opensearch
from ops.stack.folder import DataFolder
from ops.stack.progress import CannotStart, console
from ops.stack.stores import ADDRESSES, start_stores, supervising

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=8"]
# The tests of one file may share a whole site. The quick ones share nothing, so no core need stand idle.
ALL, QUICK = [*IN_PARALLEL, "--dist=loadfile"], [*IN_PARALLEL, "--dist=worksteal", "--quick"]
LEAVING_OUT = {"--ignore", "--ignore-glob", "--deselect"}
LINTERS = (
    "ruff check .",
    "ruff format --check .",
    "mypy",
    "lint-imports",
    "python -m django makemigrations --check --dry-run",
)


def test(arguments: list[str]) -> int:
    """Without files to run, it uses every core and, unless told `--all`, leaves out the slow tests."""
    everything, defaults = "--all" in arguments, []
    if not any(_names_tests(one) and before not in LEAVING_OUT for before, one in pairwise(["", *arguments])):
        defaults = ALL if everything else QUICK
    with throwaway_stores(everything=everything):
        return _run("pytest", "--ds=tests.settings", *defaults, *(one for one in arguments if one != "--all"))


def lint() -> int:
    failed = []
    with throwaway_stores():
        for command in LINTERS:
            console.print(f"\n$ {command}")
            if _run(*command.split()):
                failed.append(command)
    console.print(f"\nFailed: {'; '.join(failed)}" if failed else "\nAll static checks passed.")
    return 1 if failed else 0


def bench(arguments: list[str], module: str = "benchmarks") -> NoReturn:
    _leave_real_sites_alone()
    os.environ["DJANGO_SETTINGS_MODULE"] = "reddit.settings"
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *arguments])


def _names_tests(argument: str) -> bool:
    return (CHECKOUT / argument.partition("::")[0]).resolve().is_relative_to(CHECKOUT / "tests")


def _run(tool: str, *arguments: str) -> int:
    return subprocess.call([TOOLS / tool, *arguments], cwd=CHECKOUT)


def _leave_real_sites_alone() -> None:
    if not (CHECKOUT / "run").exists():
        raise CannotStart("This command is not part of the package: use ./run in a checkout.")
    # Settings meant for a real site must never reach these, which flush what they are given.
    for name in list(os.environ):
        if name in ADDRESSES or (name.startswith("UPTHREAD_") and name != "UPTHREAD_PROGRAMS_DIR"):
            del os.environ[name]


@contextmanager
def throwaway_stores(*, everything: bool = False) -> Iterator[None]:
    _leave_real_sites_alone()
    with tempfile.TemporaryDirectory(prefix="upthread-test-") as scratch:
        folder = DataFolder(Path(scratch).resolve())
        folder.create()
        os.environ.update(UPTHREAD_DATA_DIR=str(folder.root), UPTHREAD_THROWAWAY="on")
        with supervising(folder) as (supervisor, sockets):
            start_stores(supervisor, sockets, durable=False)
            if everything:
                os.environ["UPTHREAD_TEST_EVERYTHING"] = "on"
                os.environ["UPTHREAD_TEST_SEARCH_URL"] = opensearch.start(supervisor, sockets / "opensearch")
            yield
