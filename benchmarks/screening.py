"""`./run bench screening`: how well the spam and toxicity screens do on other people's data."""

import argparse
import sys
from pathlib import Path

import django

from benchmarks import report
from benchmarks.screening_data import CREDITS, SAMPLES
from benchmarks.stack import throwaway_site
from ops.cli import stopping_cleanly
from ops.stack.progress import CannotStart, step


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./run bench screening", description="Measure the screening. Exits 1 if a target is missed."
    )
    parser.add_argument("--samples", type=Path, default=SAMPLES, help="holds labelled/ and archives/")
    parser.add_argument("--toxicity", metavar="MODEL", help="also measure this model: a name or a folder")
    options = parser.parse_args()
    if not all((options.samples / part).is_dir() for part in ("labelled", "archives")):
        raise CannotStart(f"{options.samples} does not hold the samples; see docs/screening.md.")
    with throwaway_site(), step("Measuring"):
        # Only now can Django find the stores, and so only now can the models be imported.
        django.setup()
        from benchmarks import screening_figures as figures

        rows = list(figures.toxicity(options.samples, options.toxicity)) if options.toxicity else []
        rows[:0] = [
            *figures.default_checks(options.samples),
            figures.unseen_videos(options.samples),
            figures.unseen_videos(options.samples, with_ordinary=True),
            *figures.classifier_on_real_comments(options.samples),
        ]
    report.print_table("\n".join(CREDITS), rows)
    return int(any(row.verdict == "MISSED" for row in rows))


if __name__ == "__main__":
    with stopping_cleanly():
        sys.exit(main())
