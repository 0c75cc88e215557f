import argparse
import sys
from collections.abc import Callable, Mapping
from statistics import quantiles
from typing import TYPE_CHECKING

import django
from django.db import transaction

from benchmarks.brigades.attacks import BEYOND_REACH, BRIGADES
from benchmarks.brigades.crowds import HONEST
from benchmarks.brigades.world import World
from benchmarks.report import Row, Target, print_table
from core.postgres import sql
from ops.cli import stopping_cleanly
from ops.stack.checks import throwaway_stores
from ops.stack.progress import console

if TYPE_CHECKING:
    from benchmarks.brigades.replay import Outcome

FIRST_SEED = 3000  # the detector was tuned on lower seeds
STEP = 300  # simulated seconds between the rounds of the worker
CHURNED = "accounts_user, brigades_origin, brigades_watch, posts_post, votes_vote, votes_delta"
CATCHES = Target("caught", "≥", 0.9, "{} {:.0%} caught")
SPARES = Target("honest_discounted", "<", 0.01, "{} {:.0%} of honest votes")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run bench brigades",
        description="Put simulated traffic through the brigade detector. Exits 1 if a target is missed.",
    )
    add = parser.add_argument
    add(
        "--runs", type=int, choices=range(1, 1001), default=20, metavar="N", help="of each kind (default: 20)"
    )
    add("--first-seed", type=int, default=FIRST_SEED, help="(default: %(default)s)")
    return parser.parse_args()


def simulate(kinds: Mapping[str, Callable[[World], object]], seeds: range) -> dict[str, list["Outcome"]]:
    from benchmarks.brigades.replay import Replay

    found: dict[str, list[Outcome]] = {name: [] for name in kinds}
    for name, scenario in kinds.items():
        for seed in seeds:
            with transaction.atomic():
                found[name].append(Replay(scenario, seed).run(step=STEP))
                transaction.set_rollback(True)
            sql.rows(f"VACUUM {CHURNED}")
        console.print(f"{name}: {summary(name, found[name]).result}")
    return found


def summary(name: str, runs: list["Outcome"], *must: Target) -> Row:
    honest, lost = sum(run.honest for run in runs), sum(run.honest_discounted for run in runs)
    attacks = [run for run in runs if run.hostile]
    caught = sum(run.is_caught for run in attacks)
    result = f"{lost:,} of {honest:,} honest votes discounted ({lost / honest:.2%})"
    if attacks:
        share = sum(run.hostile_discounted for run in attacks) / sum(run.hostile for run in attacks)
        result = f"{caught} of {len(attacks)} caught, {share:.0%} of their votes; {result}"
    else:
        result += f", a false alarm in {sum(run.incidents > 0 for run in runs)} of {len(runs)} runs"
    figures = {"caught": caught / max(len(attacks), 1), "honest_discounted": lost / honest}
    return Row(name, figures, result, [*must])


def main() -> int:
    options = parse_arguments()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    rows, looks = [], []
    with throwaway_stores():
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        for total, kinds, targets in (
            ("All of these brigades", BRIGADES, [CATCHES, SPARES]),
            ("All honest traffic", HONEST, [SPARES]),
            ("All beyond reach", BEYOND_REACH, []),
        ):
            found = simulate(kinds, seeds)
            runs = [run for of_kind in found.values() for run in of_kind]
            # A large kind of honest traffic must not hide the harm done to a small one.
            rows += [summary(*kind, SPARES) for kind in found.items()]
            rows.append(summary(total, runs, *targets))
            looks += [seconds * 1000 for run in runs for seconds in run.looks]
    percentiles = quantiles(looks, n=100)
    rows.append(Row("One look", {}, f"p50 {percentiles[49]:.0f} ms, p99 {percentiles[98]:.0f} ms"))
    print_table(f"Simulated traffic, seeds {seeds[0]} to {seeds[-1]}.", rows)
    return int(any(row.verdict == "MISSED" for row in rows))


if __name__ == "__main__":
    with stopping_cleanly():
        sys.exit(main())
