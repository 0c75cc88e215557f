import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from benchmarks import report
from benchmarks.drill import outside_faults, process_faults, store_faults
from benchmarks.drill.load import RATE, Load
from benchmarks.drill.rig import rig
from benchmarks.drill.rounds import Round
from benchmarks.report import Row
from ops.cli import stopping_cleanly
from ops.stack.progress import console, step
from ops.stack.web import cores

Faults = dict[str, Callable[[Round], Iterator[Row]]]

ON_ONE_MACHINE: Faults = {
    "redis": store_faults.redis_faults,
    "workers": process_faults.worker_faults,
    "postgres": store_faults.postgres_killed,
    "web": process_faults.web_faults,
    "mail": outside_faults.mail_faults,
    "overload": process_faults.overload,
}
SPREAD: Faults = {"storage": outside_faults.storage_down, "failover": store_faults.primary_lost}
NAMES = [*ON_ONE_MACHINE, *SPREAD]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run drill", description="Put a throwaway site through faults. Exits 1 if a target is missed."
    )
    add = parser.add_argument
    add("--only", nargs="+", choices=NAMES, default=NAMES, metavar="NAME", help=", ".join(NAMES))
    add("--seconds", type=int, choices=range(4, 61), default=10, metavar="N", help="that a fault lasts")
    add("--json", action="store_true", help="also print every figure and target as JSON")
    return parser.parse_args()


def drill(options: argparse.Namespace) -> Iterator[Row]:
    for faults in (ON_ONE_MACHINE, SPREAD):
        if not (chosen := [fault for name, fault in faults.items() if name in options.only]):
            continue
        with ExitStack() as stack:
            with step("Starting a throwaway site"):
                site = stack.enter_context(rig(spread=faults is SPREAD))
            turn = Round(site, Load(site), options.seconds)
            for fault in chosen:
                yield from fault(turn)


def announced(row: Row) -> Row:
    missed = "; ".join(str(target) for target in row.must if not target.is_met(row.figures))
    console.print(f"{row.name}: {f'MISSED ({missed})' if missed else 'passed'}\n    {row.result}")
    return row


def main() -> int:
    options = parse_arguments()
    rows = [*map(announced, drill(options))]
    if options.json:
        report.print_json({"seconds": options.seconds, "rate": RATE, "cores": cores()}, rows)
    missed = sum(row.verdict == "MISSED" for row in rows)
    console.print(f"{len(rows) - missed} of {len(rows)} faults passed, on {cores()} cores.")
    return int(bool(missed))


if __name__ == "__main__":
    with stopping_cleanly():
        sys.exit(main())
