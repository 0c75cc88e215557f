import argparse
import json
import platform
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import django
import psutil

from benchmarks import importing, report, scaling
from benchmarks.stack import throwaway_site
from ops.cli import stopping_cleanly
from ops.stack.progress import CannotStart, console, step
from ops.stack.web import cores

SCENARIOS = [
    *("yardstick", "logged-out", "listings", "thread", "misses", "first-view"),
    *("weight", "votes", "comments", "autosaves", "articles", "breaking-news", "watchers", "automod"),
    *("memory", "plans", "search", "import"),
]


def up_to(most: int) -> Any:
    def whole_number(text: str) -> int:
        if not (text.isdecimal() and 0 < int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {most}")
        return int(text)

    return whole_number


def saved_run(path: str) -> dict[str, Any]:
    try:
        run: dict[str, Any] = json.loads(Path(path).read_bytes())
        if run["scale"] == 1 and all(row["name"] and row["figures"] for row in run["rows"]):
            return run
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError):
        pass
    raise argparse.ArgumentTypeError(f"{path} is not the output of `bench --json` at scale 1")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run bench", description="Measure a throwaway site. Exits 1 if a target is missed."
    )
    add = parser.add_argument
    add("--scale", type=up_to(100), default=1, help="multiplies users, communities, posts and votes")
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--baseline", type=saved_run, help="JSON from scale 1 to compare with, so that it is not run first")
    add(
        "--seconds",
        type=up_to(100),
        default=10,
        help="of each load; breaking news and watchers take six times that",
    )
    add("--import-size", type=up_to(10**7), default=10**6, metavar="N", help="comments in the larger dump")
    add("--only", nargs="+", choices=SCENARIOS, default=SCENARIOS, metavar="NAME", help=", ".join(SCENARIOS))
    return parser.parse_args()


def run_at_scale_1(options: argparse.Namespace) -> dict[str, Any]:
    console.print("Scale 1 comes first, to compare with.")
    scaled = [name for name in options.only if name != "import"] or ["yardstick"]
    arguments = ["--json", f"--seconds={options.seconds}", "--only", *scaled]
    command = [sys.executable, "-P", "-m", "benchmarks", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            output = process.communicate()[0]
        finally:
            process.terminate()
            process.wait()
    if not output:
        raise CannotStart("The run at scale 1 failed; the reason is above.")
    return dict(json.loads(output))


def measure(options: argparse.Namespace) -> list[report.Row]:
    # First, as it has a site of its own, and Django binds this process to one for good.
    rows = list(importing.imports(options.import_size)) if "import" in options.only else []
    if set(options.only) == {"import"}:
        return rows
    with ExitStack() as stack:
        with step("Starting a throwaway site"):
            site = stack.enter_context(throwaway_site())
        # Only now can Django find the stores, and so only now can the models be imported.
        django.setup()
        from benchmarks import calls, scenarios

        try:
            loads = scenarios.prepare(options.scale)
            return [*scenarios.measure(site, loads, only=options.only, seconds=options.seconds), *rows]
        except calls.WrongAnswer as error:
            raise SystemExit(f"The benchmark has stopped: {error}") from error


def main() -> int:
    options = parse_arguments()
    baseline = options.baseline or (run_at_scale_1(options) if options.scale > 1 else None)
    rows = measure(options)
    if baseline:
        rows += scaling.against(baseline, rows)
    gigabytes = psutil.virtual_memory().total / 2**30
    machine = f"{cores()} cores, {gigabytes:.0f} GiB, Python {platform.python_version()}"
    if options.json:
        report.print_json({"scale": options.scale, "seconds": options.seconds, "machine": machine}, rows)
    else:
        report.print_table(f"Scale {options.scale} on {machine}. Shares are of the yardstick.", rows)
    return int(any(row.verdict == "MISSED" for row in rows))


if __name__ == "__main__":
    with stopping_cleanly():
        sys.exit(main())
